#include "tokenizer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct Tokenizer {
  const char* rest;
};

Tokenizer* tokenizer_new(const char* text) {
  Tokenizer* tokens = malloc(sizeof *tokens);
  tokens->rest = text + strspn(text, " ");
  return tokens;
}
bool tokenizer_has_more(const Tokenizer* tokens) { return *tokens->rest != 0; }
char tokenizer_next(Tokenizer* tokens) {
  const char first = *tokens->rest;
  assert(first != 0);
  tokens->rest += strcspn(tokens->rest, " ");
  tokens->rest += strspn(tokens->rest, " ");
  return first;
}
void tokenizer_free(Tokenizer* tokens) { free(tokens); }
