#include <stdbool.h>

typedef struct Tokenizer Tokenizer;
Tokenizer* tokenizer_new(const char* text);
bool tokenizer_has_more(const Tokenizer* tokens);
char tokenizer_next(Tokenizer* tokens);
void tokenizer_free(Tokenizer* tokens);
