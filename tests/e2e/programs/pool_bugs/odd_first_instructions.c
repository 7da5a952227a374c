// What the patch displaces: a lone jump, a short conditional jump, a call, an operand relative to rip.
// error: double-free allocator=odd findings=3
// seen: odd calls=10
// pool: name = "odd"
// pool: alloc = ["get_by_jump(size)", "get_by_call(size)", "get_fixed(size)"]
// pool: free = "put_if_any(ptr)"
#include "slab.h"

static struct Slab slab;
__attribute__((used)) char fixed_slot[64];

HOOKABLE void* inner_get(size_t size) { return take_slot(&slab, size); }
HOOKABLE void inner_put(void* slot) { OPAQUE(slot); }

ASSEMBLY(get_by_jump, ".byte 0xe9\n.long inner_get - . - 4");
ASSEMBLY(get_by_call,
         "push %rbx\n.cfi_def_cfa_offset 16\ncall inner_get\npop %rbx\n.cfi_def_cfa_offset 8\nret");
ASSEMBLY(get_fixed, "lea fixed_slot(%rip), %rax\nret");
ASSEMBLY(put_if_any, "test %rdi, %rdi\nje 1f\njmp inner_put\n1: ret");

void* get_by_jump(size_t size);
void* get_by_call(size_t size);
void* get_fixed(size_t size);
void put_if_any(void* slot);

int main(void) {
  put_if_any(NULL);
  void* jumped = get_by_jump(8);  // @alloc
  put_if_any(jumped);             // @free
  put_if_any(jumped);             // @bad-free
  void* called = get_by_call(8);  // @alloc
  put_if_any(called);             // @free
  put_if_any(called);             // @bad-free
  void* fixed = get_fixed(8);     // @alloc
  CHECK(fixed == fixed_slot);
  put_if_any(fixed);  // @free
  put_if_any(fixed);  // @bad-free
}
