// A list's head is lost directly and its other nodes through it. So is one node of a ring, and a block that
// points to itself. A block that only a freed one points to is lost too.
// options: --leaks
// warning: leak size=40 count=1 leaked_bytes=40
// warning: leak size=40 count=9 leaked_bytes=360 detail=indirect
// warning: leak size=56 count=1
// warning: leak size=56 count=4 detail=indirect
// warning: leak size=72 count=1
// warning: leak size=88 count=3
// warning: leak size=0 count=7
// warning: leak size=3000000 count=1
// warning: leak size=104 count=1 detail=indirect
#include "leak_support.h"

static NOINLINE void** list_alloc(int nodes, size_t size, void*** last) {
  void** head = NULL;
  for (int index = 0; index < OPAQUE(nodes); ++index) {
    void** node = OPAQUE(malloc(size));  // @alloc
    *node = head;
    if (head == NULL) *last = node;
    head = node;
  }
  return OPAQUE(head);
}

static void lose(void) {
  void** last = NULL;
  list_alloc(10, 40, &last);
  void** ring = list_alloc(5, 56, &last);
  *last = ring;
  void** self = OPAQUE(malloc(72));  // @alloc
  *self = self;
  for (size_t size = 100; size <= 400000; size *= 60) {
    void** holder = OPAQUE(malloc(size));
    holder[8] = malloc(88);  // @alloc
    free(OPAQUE(holder));
  }
  for (int index = 0; index < OPAQUE(7); ++index) (void)OPAQUE(malloc(OPAQUE(0)));  // @alloc
  void** large = OPAQUE(malloc(3000000));                                           // @alloc
  large[200000] = malloc(104);                                                      // @alloc
  (void)OPAQUE(large);
}

int main(void) { run_deep(lose); }
