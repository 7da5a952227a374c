// seen: own-malloc
#include <sys/mman.h>

#include "slab.h"

enum { Room = 1 << 20 };

HOOKABLE void* malloc(size_t size) {
  return size > Room ? NULL : mmap(NULL, Room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
HOOKABLE void free(void* block) {
  if (block) munmap(block, Room);
}
HOOKABLE void* calloc(size_t count, size_t size) { return malloc(count * size); }
HOOKABLE void* realloc(void* block, size_t size) { return block && size <= Room ? block : malloc(size); }

int main(void) {
  for (int round = 0; round < 1000; ++round) free(OPAQUE(malloc(24)));
  puts("ran");
}
