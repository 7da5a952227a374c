// Frames of changing size and realigned ones lie between the call and its callers.
// error: double-free count=1
#include "support.h"

NOINLINE static void* with_array(int length) {
  char scratch[length];
  OPAQUE(&scratch[0]);
  return OPAQUE(malloc(8));  // @alloc in=with_array
}

NOINLINE static void* realigned(int length) {
  _Alignas(256) char lanes[256];
  OPAQUE(&lanes[0]);
  OPAQUE(__builtin_alloca(length));
  return with_array(4096 - length);  // @alloc in=realigned
}

int main(void) {
  for (int length = 16; length < 2000; length += 16) free(realigned(length));
  void* block = realigned(OPAQUE(64));  // @alloc in=main
  free(block);                          // @free
  free(block);                          // @bad-free
}
