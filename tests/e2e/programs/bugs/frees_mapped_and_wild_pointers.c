// Nothing may be read at or before such an address.
// error: invalid-free where=mapped findings=2
// error: invalid-free where=unmapped findings=3
#include <sys/mman.h>

#include "support.h"

int main(void) {
  free(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));  // @bad-free
  free(mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));  // @bad-free
  free(OPAQUE((void*)8));                                                 // @bad-free
  free(OPAQUE((void*)0xdeadbeefdeadbee0));                                // @bad-free
  free(OPAQUE(MAP_FAILED));                                               // @bad-free
}
