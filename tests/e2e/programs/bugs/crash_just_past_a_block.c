// A long block is mapped by itself, so a loop that reads on meets the end of its mapping.
// error: crash size=50000000
// status: 139
#include <sys/mman.h>

#include "support.h"

int main(void) {
  enum { kSize = 50000000 };
  // The kernel maps downwards, so the block comes to lie just below these pages.
  CHECK(mmap(NULL, kSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
  const volatile char* pixels = malloc(kSize);                     // @alloc
  for (size_t index = kSize - 100;; ++index) (void)pixels[index];  // @call
}
