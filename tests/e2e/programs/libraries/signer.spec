end gone
new -> idle on signer_init
idle -> signing on signer_for_signing
idle -> verifying on signer_for_verifying
idle -> gone on signer_destroy
signing -> signing on signer_for_signing
signing -> verifying on signer_for_verifying
signing -> gone on signer_destroy
verifying -> signing on signer_for_signing
verifying -> verifying on signer_for_verifying
verifying -> gone on signer_destroy
signing -> signing on signer_update signer_sign
verifying -> verifying on signer_update signer_verify
