// An arena's free is often one `ret`, with only padding after it.
// error: double-free allocator=arena
// pool: name = "arena"
// pool: alloc = "slab_get(_, size)"
// pool: free = "forget(ptr)"
#include "slab.h"

static struct Slab slab;

__asm__(".text\n.p2align 4");
ASSEMBLY(forget, "ret");
__asm__(".text\n.p2align 4");
void forget(void* slot);

int main(void) {
  void* item = slab_get(&slab, 8);  // @alloc
  forget(item);                     // @free
  forget(item);                     // @bad-free
}
