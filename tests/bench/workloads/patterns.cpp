// Ways of using the heap that the other workloads lack. The argument names one; each prints a checksum.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <latch>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

std::atomic<size_t> checksum;

char* kept(void* block) {
  asm volatile("" : "+r"(block)::"memory");
  if (block == nullptr) std::abort();
  return static_cast<char*>(block);
}

void replace_small_blocks(size_t live, size_t steps, unsigned seed, std::latch* all_done = nullptr) {
  std::minstd_rand random(seed + 1);
  std::vector<char*> blocks(live);
  size_t sum = 0;
  for (size_t step = 0; step < steps; ++step) {
    char*& block = blocks[step < live ? step : random() % live];
    std::free(block);
    const size_t size = 16 + random() % 200;
    *(block = kept(std::malloc(size))) = 1;
    sum += size;
  }
  if (all_done != nullptr) all_done->arrive_and_wait();
  for (char* block : blocks) std::free(block);
  checksum += sum;
}

// Short texts grow by a few bytes at a time, and now and then a long one by a quarter.
void grow_by_realloc() {
  for (size_t round = 0; round < 100'000; ++round) {
    const bool is_long = round % 200 == 0;
    char* text = nullptr;
    for (size_t size = 0, step = 16 + round % 64; size < (is_long ? 2'000'000 : 2000); size += step) {
      if (is_long) step = 64 + size / 4;
      std::memset((text = kept(std::realloc(text, size + step))) + size, 'x', step);
      ++checksum;
    }
    std::free(text);
  }
}

void replace_large_blocks() {
  std::minstd_rand random;
  std::vector<char*> blocks(32);
  for (size_t step = 0; step < 40'000; ++step) {
    char*& block = blocks[random() % blocks.size()];
    std::free(block);
    const size_t size = (size_t{4096} << random() % 8) + random() % 4096;
    std::memset(block = kept(std::malloc(size)), 1, size);
    checksum += size;
  }
  for (char* block : blocks) std::free(block);
}

void clear_by_calloc() {
  std::minstd_rand random;
  for (size_t step = 0; step < 3'000'000; ++step) {
    const size_t size = step % 30'000 == 0 ? size_t{64} << 20 : 16 + random() % 4000;
    char* block = kept(std::calloc(1, size));
    checksum += block[size / 2] + 1;
    std::free(block);
  }
}

[[gnu::noinline]] size_t descend(size_t depth) {  // NOLINT(misc-no-recursion)
  if (depth == 0) return 0;
  char* block = kept(std::malloc(24 + depth % 64));
  const size_t below = descend(depth - 1);
  std::free(block);
  return below + 1;
}

void recurse_deeply() {
  for (size_t round = 0; round < 1000; ++round) checksum += descend(10'000);
}

void run_threads(unsigned count, size_t live, size_t steps) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  std::latch all_done(count);
  for (unsigned seed = 0; seed < count; ++seed)
    threads.emplace_back(replace_small_blocks, live, steps, seed, &all_done);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

int main(int count, char** arguments) {
  constexpr size_t kSteps = 12'800'000;
  const std::map<std::string, void (*)()> patterns{
      {"realloc", grow_by_realloc},
      {"large", replace_large_blocks},
      {"calloc", clear_by_calloc},
      {"recursion", recurse_deeply},
      {"25-threads", [] { run_threads(25, 500, kSteps / 25); }},
      {"256-threads", [] { run_threads(256, 500, kSteps / 256); }},
      {"short-threads",
       [] {
         for (int round = 0; round < 5000; ++round) run_threads(4, 20, 100);
       }},
      {"100k-live", [] { replace_small_blocks(100'000, kSteps, 0); }},
      {"1m-live", [] { replace_small_blocks(1'000'000, kSteps, 0); }},
      {"10m-calls", [] { replace_small_blocks(10'000, 5'000'000, 0); }},
      {"1g-calls", [] { replace_small_blocks(10'000, 500'000'000, 0); }}};
  if (count != 2 || !patterns.contains(arguments[1])) return 2;
  patterns.at(arguments[1])();
  std::printf("%zu\n", checksum.load());
}
