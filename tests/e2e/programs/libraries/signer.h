typedef struct {
  int mode;
} Signer;
void signer_init(Signer* signer);
void signer_for_signing(Signer* signer, const char* key);
void signer_for_verifying(Signer* signer, const char* key);
void signer_update(Signer* signer, const void* bytes, unsigned long count);
void signer_sign(Signer* signer, char* out);
void signer_verify(Signer* signer, const char* signature);
void signer_destroy(Signer* signer);
