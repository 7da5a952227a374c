// No size hides a byte past its end in an allocator's rounding, whether that byte is zero or text.
// error: overflow count=600
#include "support.h"

int main(void) {
  for (size_t size = 0; size < 600; ++size) {
    char* block = malloc(size);  // @alloc
    block[size] = size % 2 == 0 ? '\0' : 'x';
    free(block);
  }
}
