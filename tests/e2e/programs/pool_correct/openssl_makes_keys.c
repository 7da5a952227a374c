// Before the secure heap exists, its functions use the ordinary one.
// seen: openssl-secure
// uses: libcrypto
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "support.h"

static void* make_keys(void* unused) {
  for (int round = 0; round < 5; ++round) {
    EVP_PKEY* key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
    CHECK(key);
    EVP_PKEY_free(key);
  }
  return unused;
}

int main(void) {
  void* early = OPENSSL_secure_malloc(20);
  OPENSSL_free(OPENSSL_secure_zalloc(20));
  CHECK(CRYPTO_secure_malloc_init(1 << 18, 16));
  OPENSSL_secure_free(early);
  OPENSSL_secure_clear_free(OPENSSL_malloc(20), 20);
  const pthread_t other = start_thread(make_keys, NULL);
  make_keys(NULL);
  join_thread(other);
}
