// The thread's stack is likely to run out inside malloc.
// error: crash
// status: 139
// says: stack ran out
#include "support.h"

NOINLINE static void* grow(void* tree) { return OPAQUE(grow(OPAQUE(malloc(8)))); }  // @call in=grow

int main(void) { in_thread(grow, NULL); }
