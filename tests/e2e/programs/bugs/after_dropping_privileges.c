// By then the program may neither open its trace nor get a descriptor.
// error: double-free count=1
#include <sys/resource.h>

#include "support.h"

int main(void) {
  CHECK(setuid(65534) == 0 || getuid() != 0);
  CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3}) == 0);
  void* block = malloc(8);  // @alloc
  free(block);              // @free
  free(block);              // @bad-free
}
