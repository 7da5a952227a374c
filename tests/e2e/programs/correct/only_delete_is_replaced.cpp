#include <new>

#include "support.h"

static int calls;

NOINLINE void operator delete(void* block) noexcept {
  ++calls;
  free(block);
}

int main() {
  delete OPAQUE(new long);
  delete[] OPAQUE(new char[9]);
  CHECK(calls == 2);
}
