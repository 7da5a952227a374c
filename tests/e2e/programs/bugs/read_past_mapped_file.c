// error: crash
// status: 135
// says: SIGBUS
#include <sys/mman.h>

#include "support.h"

int main(void) {
  volatile char* bytes = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);
  return bytes[0];  // @call in=main
}
