// Makes a large trace: 200 processes, each with a double free under 256 different stacks.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

namespace {

// Keeps the compiler from seeing the bug, and from merging or jumping to the calls below.
void (*volatile release)(void*) = std::free;
volatile int last_turn = 0;

[[gnu::noinline]] void branch(int levels) {
  if (levels == 0) {
    void* block = std::malloc(32);
    release(block);
    release(block);
  } else {
    branch(levels - 1);
    branch(levels - 1);
  }
  last_turn = levels;
}

}  // namespace

int main() {
  for (int process = 0; process < 200; ++process) {
    if (fork() == 0) {
      branch(8);
      return 0;
    }
    wait(nullptr);
  }
}
