// Two callers reach one wrapper with the same stack pointer, so only a return address tells them apart.
// error: double-free count=1
#include "support.h"

NOINLINE static void* checked_malloc(size_t size) {
  return OPAQUE(malloc(size));  // @alloc
}

NOINLINE static void* make_key(void) { return checked_malloc(16); }

NOINLINE static void* make_value(void) {
  return checked_malloc(17);  // @alloc in=make_value
}

int main(void) {
  void* (*const makers[])(void) = {make_key, make_value};
  for (int turn = 0; turn < 1000; ++turn) {
    void* block = OPAQUE(makers[turn == 900])();
    free(block);                                   // @free
    if (OPAQUE(turn) == 900) free(OPAQUE(block));  // @bad-free
  }
}
