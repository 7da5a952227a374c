// Without debug information nothing shows which calls were inlined. The C++ library's never are.
// flags: -g0 -fbuiltin
#include <string>

#include "slab.h"

static Slab slab;

void* operator new(size_t size) { return take_slot(&slab, size); }
void operator delete(void* slot) noexcept { return_slot(&slab, slot); }
void operator delete(void* slot, size_t) noexcept { return_slot(&slab, slot); }

int main() {
  for (int round = 0; round < 100; ++round) {
    std::string text(40, 'x');
    text.append(60, 'y');
    OPAQUE(static_cast<void (*)(void*)>(&operator delete))(OPAQUE(new int));
    delete static_cast<int*>(OPAQUE(static_cast<void* (*)(size_t)>(&operator new))(sizeof(int)));
  }
  printf("%d of %d idle\n", slab.idle_count, slab.used);
}
