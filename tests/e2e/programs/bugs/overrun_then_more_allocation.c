// The write runs over unused blocks, where an allocator keeps its lists. The program must get to its end.
// glibc would abort, having lost the size of its last chunk.
// options: --heap mimalloc
// error: overflow count=1 size=40
// prints: went on
#include "support.h"

int main(void) {
  char* record = malloc(40);  // @alloc
  memset(record, 'x', 200);
  free(record);
  for (int turn = 0; turn < 20000; ++turn) free(memset(malloc(40), 1, 40));
  puts("went on");
}
