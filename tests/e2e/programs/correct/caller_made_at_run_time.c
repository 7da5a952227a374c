// Generated code has no unwind rules, and keeps what it likes in the frame pointer's register.
#include <sys/mman.h>

#include "support.h"

int main(void) {
  churn(1);
#ifdef __x86_64__
  // push %rbp; mov %rdx, %rbp; call *%rsi; pop %rbp; ret
  const unsigned char code[] = {0x55, 0x48, 0x89, 0xd5, 0xff, 0xd6, 0x5d, 0xc3};
  char* page = mmap(NULL, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(page, 4096, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
  void* (*call)(size_t, void* (*)(size_t), void*) = memcpy(page, code, sizeof code);
  void* loop[2] = {loop, page + 6};
  void* const junk[] = {NULL, (void*)1, page + 4096, loop, MAP_FAILED};
  for (int turn = 0; turn < 100; ++turn) free(call(10, malloc, junk[turn % 5]));
#endif
}
