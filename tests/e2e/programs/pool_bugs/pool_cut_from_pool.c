// The first cell has the address of its page, and freeing the page ends both cells.
// error: double-free allocator=cells detail=ended-in-bulk
// options: --pools "$SLAB"
// pool: name = "cells"
// pool: alloc = "cell_get(size)"
// pool: free = "cell_put(ptr)"
#include "slab.h"

static struct Slab slab;
static char* page;
static size_t used;
static volatile int returned;

HOOKABLE static void* cell_get(size_t size) {
  if (!page) page = slab_get(&slab, SlabSlotSize);
  used += size;
  return page + used - size;
}

HOOKABLE static void cell_put(void* cell) { returned += cell != NULL; }

int main(void) {
  void* first = cell_get(16);
  void* second = cell_get(16);  // @alloc by=cell_get
  cell_put(first);
  slab_put(&slab, page);  // @free by=slab_put
  cell_put(second);       // @bad-free
}
