// error: double-free allocator=openssl-secure size=32
// error: invalid-free allocator=openssl-secure where=interior
// uses: libcrypto
#include <openssl/crypto.h>

int main(void) {
  CRYPTO_secure_malloc_init(1 << 15, 16);
  char* key = OPENSSL_secure_malloc(32);   // @alloc by=CRYPTO_secure_malloc
  char* salt = OPENSSL_secure_zalloc(64);  // @alloc by=CRYPTO_secure_zalloc
  OPENSSL_secure_free(key);                // @free
  OPENSSL_secure_clear_free(key, 32);      // @bad-free
  OPENSSL_secure_free(salt + 16);          // @bad-free
  OPENSSL_secure_free(salt);
}
