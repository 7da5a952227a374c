// Frees a block of malloc's where the shim cannot see it.
// flags: -lmimalloc
#include <mimalloc.h>

#include "leak_support.h"

static void use_block(void) { mi_free(OPAQUE(malloc(48))); }

int main(void) { run_deep(use_block); }
