// The debug information is compressed, and most of it is in another file.
// flags: -gsplit-dwarf -gz
// error: double-free count=1
#include "support.h"

struct Buffer {
  ~Buffer() {
    delete[] bytes;  // @bad-free in=~Buffer
  }
  char* bytes;
};

NOINLINE static void grow(Buffer& buffer) {
  delete[] buffer.bytes;  // @free in=grow
  throw 1;
}

int main() {
  try {
    Buffer buffer{OPAQUE(new char[10])};  // @alloc
    grow(buffer);
  } catch (int) {
  }
}
