// The operators keep a header, so the heap alone would see other addresses. It is still one finding.
// error: double-free allocator=heap
#include "slab.h"

HOOKABLE void* operator new(size_t size) { return static_cast<char*>(malloc(size + 16)) + 16; }
HOOKABLE void operator delete(void* block) noexcept { free(static_cast<char*>(block) - 16); }
HOOKABLE void operator delete(void* block, size_t) noexcept { operator delete(block); }

int main() {
  int* count = OPAQUE(new int);  // @alloc
  delete OPAQUE(count);          // @free
  delete OPAQUE(count);          // @bad-free
}
