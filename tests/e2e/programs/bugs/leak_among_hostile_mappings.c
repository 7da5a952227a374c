// The search neither faults on these nor brings in their pages, whichever way the kernel tells what is
// touched.
// options: --leaks
// each: query page_map residence
// warning: leak count=1 size=48
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "leak_support.h"
#include "seccomp_support.h"

enum { kPage = 4096 };

static void** volatile sparse_block;
static void** volatile protected_block;
static size_t sparse_size = (size_t)1 << 34;
static int can_read_protected = 1;

static void** map(size_t size, int protection, int flags, int file) {
  void** pages = mmap(NULL, size, protection, flags | MAP_NORESERVE, file, 0);
  CHECK(pages != MAP_FAILED);
  return pages;
}

static void build(void) {
  const int usable = PROT_READ | PROT_WRITE;
  map((size_t)1 << 44, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  map(sparse_size, usable, MAP_PRIVATE | MAP_ANONYMOUS, -1)[sparse_size / 16] = malloc(1);
  sparse_block = calloc(1, 1 << 30);
  sparse_block[1 << 26] = malloc(2);
  const int file = fileno(tmpfile());
  CHECK(ftruncate(file, kPage) == 0);
  *map(1 << 20, usable, MAP_SHARED, file) = malloc(3);
  map(1 << 20, usable, MAP_PRIVATE, file)[1] = malloc(4);
  if (can_read_protected) {
    protected_block = aligned_alloc(kPage, 3 * kPage);
    protected_block[kPage / 8] = malloc(5);
    CHECK(mprotect(protected_block + kPage / 8, kPage, PROT_NONE) == 0);
  }
  (void)OPAQUE(malloc(48));  // @alloc
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  if (strcmp(argv[1], "page_map") == 0) filter_call(SYS_ioctl, SECCOMP_RET_ERRNO | ENOTTY);
  can_read_protected = strcmp(argv[1], "residence") != 0;
  run_deep(build);
  if (!can_read_protected) CHECK(geteuid() == 0 ? setuid(65534) == 0 : prctl(PR_SET_DUMPABLE, 0) == 0);
}
