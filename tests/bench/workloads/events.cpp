// Makes a history of a given length: four threads replace blocks of scattered sizes, and then one is freed
// twice. Prints its address.
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

namespace {

constexpr uint64_t kThreads = 4;

// Each route is other code, so it makes other stacks.
template <size_t Route>
[[gnu::noinline]] void replace(void*& slot, size_t size) {
  std::free(slot);
  slot = std::malloc(size + Route);
}

void churn(uint64_t seed, uint64_t replacements) {
  constexpr std::array kRoutes{replace<0>, replace<1>, replace<2>, replace<3>};
  std::vector<void*> slots(4096);
  std::minstd_rand random(seed);
  for (uint64_t done = 0; done < replacements; ++done) {
    const uint64_t draw = random();
    kRoutes[(draw >> 24) % kRoutes.size()](slots[draw % slots.size()], 8 + (draw >> 12) % 400);
  }
  for (void* slot : slots) std::free(slot);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const uint64_t events = std::strtoull(argv[1], nullptr, 10);
  std::vector<std::jthread> threads;
  for (uint64_t seed = 1; seed <= kThreads; ++seed) threads.emplace_back(churn, seed, events / 2 / kThreads);
  threads.clear();
  void* volatile block = std::malloc(64);
  std::printf("%p\n", block);
  std::free(block);
  std::free(block);  // NOLINT(clang-analyzer-unix.Malloc): the finding whose story is looked for
}
