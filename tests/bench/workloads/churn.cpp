// Does little but replace small blocks, from several callers and up to 30 frames deep: the worst case.
#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <random>

namespace {

constexpr int kReplacements = 6'000'000;
constexpr uint32_t kBatch = 8;

struct Cache {
  std::array<std::unique_ptr<uint8_t[]>, 8192> slots;
  std::minstd_rand random;
};

[[gnu::noinline]] uint64_t replace_one(Cache& cache) {
  const uint64_t draw = cache.random();
  auto& slot = cache.slots[draw % cache.slots.size()];
  const uint64_t old = slot ? slot[0] : 0;
  slot.reset(new uint8_t[8 + (draw >> 13) % 248]);  // NOLINT(modernize-make-unique): no time for zeroing
  slot[0] = static_cast<uint8_t>(draw >> 21);
  return old;
}

// Each route is other code, so it makes other stacks.
template <int Route>
[[gnu::noinline]] uint64_t descend(Cache& cache, uint64_t levels) {
  if (levels > 0) return descend<Route>(cache, levels - 1) % 1'000'003 + Route;
  uint64_t sum = 0;
  for (uint32_t index = 0; index < kBatch; ++index) sum += replace_one(cache);
  return sum;
}

}  // namespace

int main() {
  constexpr std::array kRoutes{descend<0>, descend<1>, descend<2>, descend<3>};
  Cache cache;
  uint64_t sum = 0;
  for (uint32_t done = 0; done < kReplacements; done += kBatch) {
    const uint64_t draw = cache.random();
    sum += kRoutes[draw % kRoutes.size()](cache, 10 + (draw >> 8) % 20);
  }
  std::printf("%lu\n", sum);
}
