// The library's own calls pass no PLT.
// error: double-free allocator=exported
// error: double-free allocator=hidden
// library: -Wl,-Bsymbolic
// pool: name = "exported"
// pool: module = "libexported_and_*.so"
// pool: alloc = "open_get(size)"
// pool: free = "open_put(ptr)"
// pool: name = "hidden"
// pool: alloc = "shy_get(size)"
// pool: free = "shy_put(ptr)"
#include "slab.h"

#ifdef LIBRARY
#define HIDDEN __attribute__((visibility("hidden")))

static struct Slab open_slab, shy_slab;

HOOKABLE void* open_get(size_t size) { return take_slot(&open_slab, size); }
HOOKABLE void open_put(void* slot) { return_slot(&open_slab, slot); }
HOOKABLE HIDDEN void* shy_get(size_t size) { return take_slot(&shy_slab, size); }
HOOKABLE HIDDEN void shy_put(void* slot) { return_slot(&shy_slab, slot); }

void consume(void* message) {
  open_put(message);  // @free
}

__attribute__((constructor)) static void prepare(void) {
  void* table = shy_get(8);  // @alloc
  shy_put(table);            // @free
  shy_put(table);            // @bad-free
}
#else
void* open_get(size_t size);
void open_put(void* slot);
void consume(void* message);

int main(void) {
  void* message = open_get(8);  // @alloc
  consume(message);
  open_put(message);  // @bad-free
}
#endif
