#include <errno.h>

#include "support.h"

static int is_aligned(void* block, size_t alignment) { return block && (uintptr_t)block % alignment == 0; }

static void impossible_requests_fail(void) {
  const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 7, SIZE_MAX - 4096, SIZE_MAX / 2, (size_t)1 << 60};
  char* kept = strdup("kept");
  for (int index = 0; index < 5; ++index) {
    void* block = NULL;
    errno = 0;
    CHECK(!malloc(sizes[index]) && errno == ENOMEM);
    CHECK(!calloc(sizes[index], 16) && !reallocarray(kept, sizes[index], 16) && !realloc(kept, sizes[index]));
    CHECK(!memalign(64, sizes[index]) && !valloc(sizes[index]) && !pvalloc(sizes[index]));
    CHECK(posix_memalign(&block, 64, sizes[index]) == ENOMEM && !block);
  }
  CHECK(strcmp(kept, "kept") == 0);
  free(kept);
}

static void alignments_hold(void) {
  void* block = NULL;
  CHECK(posix_memalign(&block, 24, 8) == EINVAL && posix_memalign(&block, 2, 8) == EINVAL);
  for (size_t alignment = 8; alignment <= 1 << 24; alignment *= 2) {
    for (size_t size = 0; size < 100000; size = size * 9 + 1) {
      CHECK(posix_memalign(&block, alignment, size) == 0 && is_aligned(block, alignment));
      free(memset(block, 1, size));
    }
  }
  CHECK(is_aligned(memalign(48, 10), 64));
  for (size_t size = 0; size < 300; ++size) CHECK(is_aligned(malloc(size), 16));
  free(memset(pvalloc(1), 1, getpagesize()));
}

static void usable_bytes_are_usable(void) {
  CHECK(malloc_usable_size(NULL) == 0);
  for (size_t size = 1; size < 1 << 21; size = size * 3 + 1) {
    char* block = malloc(size);
    const size_t usable = malloc_usable_size(block);
    CHECK(usable >= size);
    block = realloc(memset(block, 7, usable), usable + 50);
    CHECK(block[usable - 1] == 7);
    free(block);
  }
}

static void contents_are_kept_or_zeroed(void) {
  char* text = strdup("abc");
  for (size_t size = 4; size < 1 << 24; size += size / 2)
    CHECK(strcmp(text = realloc(text, size), "abc") == 0);
  for (size_t size = 1 << 24; size >= 4; size /= 3) CHECK(strcmp(text = realloc(text, size), "abc") == 0);
  CHECK(!realloc(text, 0));
  churn(50000);
  for (size_t size = 1; size < 700; ++size) {
    const char* zeroed = calloc(size, 1);
    for (size_t index = 0; index < size; ++index) CHECK(zeroed[index] == 0);
  }
}

int main(void) {
  CHECK(malloc(0) != malloc(0));
  impossible_requests_fail();
  alignments_hold();
  usable_bytes_are_usable();
  contents_are_kept_or_zeroed();
  malloc_trim(0);
}
