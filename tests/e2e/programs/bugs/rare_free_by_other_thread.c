// Legal, so only a note, but unlike all the other blocks of its site.
// note: cross-thread-free count=1
#include "support.h"

static void* steal(void* buffer) {
  name_thread("thief");
  free(buffer);  // @free in=steal on=thief
  return NULL;
}

int main(void) {
  name_thread("owner");
  for (int turn = 0; turn < 500; ++turn) {
    void* buffer = malloc(80);  // @alloc in=main on=owner
    if (OPAQUE(turn) == 250) {
      in_thread(steal, buffer);
    } else {
      free(buffer);
    }
  }
}
