// Its thread is long gone when the program ends.
// error: overflow count=1 size=40
#include <thread>

#include "support.h"

int main() {
  std::thread([] {
    name_thread("loader");
    int* table = OPAQUE(new int[10]);  // @alloc on=loader
    for (int index = 0; index <= OPAQUE(10); ++index) table[index] = index;
  }).join();
}
