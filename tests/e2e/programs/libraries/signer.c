#include "signer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void signer_init(Signer* signer) { signer->mode = 0; }
void signer_for_signing(Signer* signer, const char* key) { signer->mode = 1; }
void signer_for_verifying(Signer* signer, const char* key) { signer->mode = 2; }
void signer_update(Signer* signer, const void* bytes, unsigned long count) {
  assert(signer->mode != 0);
}
void signer_sign(Signer* signer, char* out) { assert(signer->mode == 1); }
void signer_verify(Signer* signer, const char* signature) { assert(signer->mode == 2); }
void signer_destroy(Signer* signer) {}
