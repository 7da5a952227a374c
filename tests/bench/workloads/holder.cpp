// Holds a million linked blocks. With an argument it then goes on allocating until that file
// exists, and prints the longest time in ms that one allocation and free took.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

int main(int count, char** arguments) {
  static auto* const table = new std::map<size_t, std::string>;
  for (size_t key = 0; key < 500'000; ++key)
    (*table)[key * 2654435761 % 1'000'003].assign(20 + key % 100, 'x');
  if (count < 2) return 0;
  std::puts("ready");
  (void)std::fflush(stdout);
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double, std::milli> longest{};
  while (access(arguments[1], F_OK) != 0) {
    for (size_t step = 0; step < 1000; ++step) {
      const Clock::time_point start = Clock::now();
      void* volatile block = std::malloc(16 + step);
      std::free(block);
      longest = std::max<decltype(longest)>(longest, Clock::now() - start);
    }
  }
  std::printf("%.2f\n", longest.count());
}
