// Where new is inlined, the block comes from malloc and goes to delete, and the other way round.
// flags: -g0 -fbuiltin
#include <string>

#include "support.h"

static int live;

void* operator new(size_t size) { return ++live, malloc(size); }
void operator delete(void* block) noexcept { --live, free(block); }
void operator delete(void* block, size_t) noexcept { --live, free(block); }

int main() {
  for (int round = 0; round < 20000; ++round) {
    std::string text(40, 'x');
    text.append(60, 'y');
    OPAQUE(static_cast<void (*)(void*)>(&operator delete))(OPAQUE(new int));
    delete static_cast<int*>(OPAQUE(static_cast<void* (*)(size_t)>(&operator new))(sizeof(int)));
  }
  printf("%d live\n", live);
}
