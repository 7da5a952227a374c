// With -fipa-ra a caller relies on whatever a local function leaves alone, on a stack of any alignment.
// seen: lean calls=4
// pool: name = "lean"
// pool: alloc = "lean_get(size)"
// pool: free = "lean_put(ptr)"
#include "slab.h"

__attribute__((used)) char only_slot[64];
__attribute__((used)) unsigned char before[16 * 32 + 7 * 8], after[sizeof(before)];

ASSEMBLY(lean_get, "lea only_slot(%rip), %rax\nret");
ASSEMBLY(lean_put, "movb $0, only_slot(%rip)\nret");

#define EACH_VECTOR(code) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" code "\n.endr\n"
#define EACH_SCRATCH(code) \
  ".set at, 512\n.irp r,rcx,rdx,rsi,r8,r9,r10,r11\n" code "\n.set at, at + 8\n.endr\n"
#define CALL_BOTH(move, vector)                                        \
  EACH_VECTOR(move " before+32*\\n(%rip), %" vector "\\n")             \
  EACH_SCRATCH("mov before+at(%rip), %\\r")                            \
  "mov $8, %edi\ncall lean_get\nmov %rax, %rdi\ncall "                 \
  "lean_put\n" EACH_VECTOR(move " %" vector "\\n, after+32*\\n(%rip)") \
      EACH_SCRATCH("mov %\\r, after+at(%rip)") "ret"

ASSEMBLY(with_xmm, CALL_BOTH("movdqu", "xmm"));
ASSEMBLY(with_ymm, CALL_BOTH("vmovdqu", "ymm"));
void with_xmm(void);
void with_ymm(void);

static void expect_kept(void (*caller)(void)) {
  for (size_t index = 0; index < sizeof(before); ++index) before[index] = (unsigned char)(index * 7 + 1);
  memcpy(after, before, sizeof(before));
  caller();
  CHECK(memcmp(before, after, sizeof(before)) == 0);
}

static void* call_narrow(void* unused) {
  expect_kept(with_xmm);
  return unused;
}

int main(void) {
  expect_kept(__builtin_cpu_supports("avx") ? with_ymm : with_xmm);
  in_thread(call_narrow, NULL);
}
