// Its blocks have a header, so each form of delete must reach the library's.
// library:
#include <new>

#include "support.h"

#ifdef LIBRARY
int live_objects;

void* operator new(size_t size) {
  ++live_objects;
  return static_cast<char*>(malloc(size + 16)) + 16;
}

void operator delete(void* block) noexcept {
  --live_objects;
  free(static_cast<char*>(block) - 16);
}
#else
extern int live_objects;

int main() {
  long* one = OPAQUE(new long);
  long* many = OPAQUE(new long[3]);
  CHECK(live_objects == 2);
  delete one;
  delete[] many;
  CHECK(live_objects == 0);
}
#endif
