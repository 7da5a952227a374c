// The thread that freed the block has ended, and later threads want blocks of its size.
// error: double-free count=1
#include "support.h"

static void* use_and_free(void* unused) {
  name_thread("first");
  void* block = malloc(200);  // @alloc on=first
  free(block);                // @free on=first
  return block;
}

static void* keep_a_block(void* unused) { return malloc(200); }

int main(void) {
  void* stale = in_thread(use_and_free, NULL);
  void* kept[200];
  for (int index = 0; index < 200; ++index) kept[index] = in_thread(keep_a_block, NULL);
  free(stale);  // @bad-free
  for (int index = 0; index < 200; ++index) free(kept[index]);
}
