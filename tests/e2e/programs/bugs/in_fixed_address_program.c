// Taking free's address makes it a stub in the program, which is not an allocator of its own.
// flags: -fno-pie -no-pie -Wl,--build-id=none -gdwarf-4
// error: double-free count=1
// error: overflow size=5
#include "support.h"

int main(void) {
  void* (*allocate)(size_t) = OPAQUE(&malloc);
  void (*release)(void*) = OPAQUE(&free);
  char* word = allocate(5);  // @alloc
  strcpy(word, "fives");
  release(word);  // @free
  release(word);  // @bad-free
}
