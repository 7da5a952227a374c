// Its frames are full of what looks like return addresses and stack pointers.
// flags: -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables -s
#include "support.h"

NOINLINE static void nest(int levels) {
  void* decoys[8];
  for (int index = 0; index < 8; ++index)
    decoys[index] = index % 2 ? (void*)nest : (void*)(decoys + (1 << 20));
  OPAQUE(&decoys[0]);
  if (levels > 0) nest(levels - 1);
  churn(3);
}

int main(void) { nest(100); }
