// The faulty call's stack is whole, whatever the depth limit.
// error: double-free count=1
#include "support.h"

NOINLINE static void descend(void* node, int levels) {
  if (levels > 0) {
    descend(node, levels - 1);
    OPAQUE(levels);
    return;
  }
  free(node);  // @bad-free in=descend
}

int main(void) {
  void* node = malloc(8);  // @alloc
  free(node);              // @free
  descend(node, 400);      // @bad-free in=main
}
