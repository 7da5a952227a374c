// The allocator cannot be patched, so its blocks are unknown to the free, which must not be blamed.
// says: looping_get in branch_into_first_bytes was left alone
// seen: loop calls=1
// pool: name = "loop"
// pool: alloc = "looping_get(size)"
// pool: free = "slab_put(_, ptr)"
#include "slab.h"

static struct Slab slab;
__attribute__((used)) char area[256];

ASSEMBLY(looping_get,
         "xor %eax, %eax\n1: inc %eax\ndec %rdi\njnz 1b\nlea area(%rip), %rdx\nadd %rdx, %rax\nret");
char* looping_get(size_t size);

int main(void) {
  char* item = looping_get(16);
  CHECK(item == area + 16);
  slab_put(&slab, item);
  printf("%d idle\n", slab.idle_count);
}
