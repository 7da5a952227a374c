// GLib's slices find their page by masking an address, so one misaligned block is fatal to it.
#include "support.h"

int main(void) {
  for (size_t alignment = 16; alignment <= 8192; alignment *= 2) {
    for (size_t size = 1; size <= 2100; size += 7) {
      void* blocks[3];
      for (int index = 0; index < 3; ++index) {
        CHECK(posix_memalign(&blocks[index], alignment, size) == 0);
        CHECK((uintptr_t)OPAQUE(blocks[index]) % alignment == 0);
      }
      for (int index = 0; index < 3; ++index) free(blocks[index]);
    }
  }
}
