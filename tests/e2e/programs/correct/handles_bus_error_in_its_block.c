// A file that is too short is mapped over part of a heap block.
// prints: handled
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>

#include "support.h"

enum { Page = 4096 };

static void leave(int signal) {
  (void)signal;
  CHECK(write(STDOUT_FILENO, "handled\n", 8) == 8);
  _exit(0);
}

int main(void) {
  CHECK(signal(SIGBUS, leave) != SIG_ERR);
  char* block = malloc(5 * (size_t)Page);
  volatile char* page = block + Page - (uintptr_t)block % Page;
  CHECK(mmap((void*)page, Page, PROT_READ, MAP_SHARED | MAP_FIXED, fileno(tmpfile()), 0) == page);
  return 1 + *page;
}
