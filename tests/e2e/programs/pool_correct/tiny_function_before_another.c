// A jump over `forget` would overwrite its neighbour.
// says: forget in tiny_function_before_another was left alone
// seen: arena calls=2
// pool: name = "arena"
// pool: alloc = "slab_get(pool, size)"
// pool: free = "forget(ptr)"
#include "slab.h"

static struct Slab slab;

ASSEMBLY(forget, "ret");
ASSEMBLY(answer, "mov $42, %eax\nret");
void forget(void* slot);
int answer(void);

int main(void) {
  forget(slab_get(&slab, 8));
  forget(slab_get(&slab, 8));
  CHECK(answer() == 42);
}
