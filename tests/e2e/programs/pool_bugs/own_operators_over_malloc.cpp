// The operators keep a header, so they and the heap know the block by different addresses.
// error: double-free allocator=heap count=1
#include "slab.h"

HOOKABLE void* operator new(size_t size) { return static_cast<char*>(malloc(size + 16)) + 16; }
HOOKABLE void operator delete(void* block) noexcept { free(static_cast<char*>(block) - 16); }
HOOKABLE void operator delete(void* block, size_t) noexcept { operator delete(block); }

int main() {
  int* count = OPAQUE(new int);
  delete OPAQUE(count);
  delete OPAQUE(count);
}
