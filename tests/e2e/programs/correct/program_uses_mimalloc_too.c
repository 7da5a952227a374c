// flags: -lmimalloc
#include <mimalloc.h>

#include "support.h"

int main(void) {
  for (int turn = 0; turn < 10000; ++turn) {
    mi_free(malloc(40));
    free(mi_malloc(40));
  }
  CHECK(mi_is_in_heap_region(malloc(40)));
}
