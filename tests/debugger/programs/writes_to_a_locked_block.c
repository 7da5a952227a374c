// Crashes inside a live block, whose page it has made read-only.
#include <stdlib.h>
#include <sys/mman.h>

char* page;

int main(void) {
  page = aligned_alloc(4096, 4096);
  mprotect(page, 4096, PROT_READ);
  page[7] = 1;
}
