// It takes from malloc, and leaves the library's delete to call free.
#include <new>

#include "support.h"

static int calls;

NOINLINE void* operator new(size_t size) {
  ++calls;
  return malloc(size);
}

int main() {
  delete OPAQUE(new long);
  delete[] OPAQUE(new char[9]);
  delete OPAQUE(new (std::nothrow) int);
  CHECK(calls == 3);
}
