// As RDMA libraries do with registered buffers. The child's checks must not touch them.
#include <sys/mman.h>

#include "support.h"

int main(void) {
  const size_t page = getpagesize();
  const size_t size = (1 << 20) - 100;
  CHECK(madvise(memalign(page, size), size, MADV_DONTFORK) == 0);
  CHECK(madvise(pvalloc(100), page, MADV_DONTFORK) == 0);
  const pid_t child = fork();
  if (child != 0) await_success(child);
}
