// Allocates below random sequences of the frames that are hard to unwind or could fool a memo.
// usage: odd_frames [LIBRARY...]
#include <alloca.h>
#include <dlfcn.h>
#include <ucontext.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

namespace {

thread_local std::minstd_rand dice;  // NOLINT: the same sequence every time
thread_local int handler_depth;

void use(void* memory) { asm volatile("" : : "r"(memory) : "memory"); }

int allocate() {
  void* block = std::malloc(24);
  use(block);
  std::free(block);
  return 0;
}

void descend(int depth);

[[gnu::noinline]] void fixed_size(int depth) {
  descend(depth);
  use(nullptr);
}

// The same return addresses turn up at the same stack pointers, with different frames above them.
[[gnu::noinline]] void variable_size(int depth) {
  use(alloca(16 * (1 + dice() % 4)));
  descend(depth);
  use(nullptr);
}

[[gnu::noinline]] void realigned(int depth) {
  alignas(128) std::array<char, 128> wide;
  use(wide.data());
  use(alloca(16 * (1 + dice() % 4)));
  descend(depth);
  use(wide.data());
}

[[gnu::noinline]] void several_pages(int depth) {
  std::array<char, 9000> large;
  use(large.data());
  descend(depth);
  use(large.data());
}

// Keeps enough values across the call that rbp holds one of them.
[[gnu::noinline]] void register_hungry(int depth) {
  const auto a = dice();
  const auto b = dice();
  const auto c = dice();
  const auto d = dice();
  const auto e = dice();
  const auto f = dice();
  descend(depth);
  asm volatile("" : : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f));
}

[[gnu::noinline]] void through_signal(int depth) {
  if (dice() % 16 != 0) return descend(depth);
  handler_depth = depth;
  std::raise(SIGUSR1);
}

void descend(int depth) {
  constexpr std::array kFrames{fixed_size,    variable_size,   realigned,
                               several_pages, register_hungry, through_signal};
  if (dice() % 2 == 0) allocate();
  if (depth > 0) kFrames[dice() % kFrames.size()](depth - 1);
  if (dice() % 2 == 0) allocate();
}

void wander() {
  for (int round = 0; round < 300; ++round) descend(static_cast<int>(dice() % (round % 3 == 0 ? 60 : 6)));
}

void wander_on_fiber() {
  std::vector<char> stack(size_t{4} << 20);
  ucontext_t home;
  ucontext_t fiber;
  getcontext(&fiber);
  fiber.uc_stack = {stack.data(), 0, stack.size()};
  fiber.uc_link = &home;
  makecontext(&fiber, wander, 0);
  swapcontext(&home, &fiber);
}

}  // namespace

int main(int count, char** arguments) {
  struct sigaction action {};
  action.sa_handler = [](int) { fixed_size(handler_depth); };
  action.sa_flags = SA_NODEFER;
  sigaction(SIGUSR1, &action, nullptr);
  wander();
  wander_on_fiber();
  for (int round = 0; round < 2; ++round) std::thread(wander).join();
  for (int round = 0; round < 10 * (count - 1); ++round) {
    void* library = dlopen(arguments[1 + round % (count - 1)], RTLD_NOW);
    reinterpret_cast<int (*)(int (*)())>(dlsym(library, "call_from_frame"))(allocate);
    dlclose(library);
  }
}
