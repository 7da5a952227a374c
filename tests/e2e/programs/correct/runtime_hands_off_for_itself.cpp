// Start blocks and thread-local storage change threads, but not by the program's doing.
// absent: cross-thread-free
#include <string>
#include <thread>

#include "support.h"

int main() {
  for (int turn = 0; turn < 2000; ++turn) {
    std::thread([] {
      thread_local std::string scratch(100, 'x');
      CHECK(scratch.size() == 100);
    }).join();
  }
}
