// libFuzzer's way in. The variable READER says which reader gets the input.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <random>

#include "tests/fuzz/readers.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// Most of libFuzzer's changes shift all later records, and so break every reference to them. These keep the
// layout: a field gets an extreme value, a small one, or that of another field.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::mt19937_64 random(seed);
  const size_t width = size_t{1} << random() % 4;
  if (random() % 3 == 0 || size < width) return LLVMFuzzerMutate(data, size, max_size);
  const auto any_field = [&] { return data + random() % (size / width) * width; };
  uint64_t other = 0;
  std::memcpy(&other, any_field(), width);
  const uint64_t power = uint64_t{1} << random() % (8 * width);
  const std::array values{uint64_t{0}, UINT64_MAX, power, power - 1, random() % 16, other};
  std::memcpy(any_field(), &values[random() % values.size()], width);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const char* reader = std::getenv("READER");
  whofreed::fuzz::read(reader != nullptr ? reader : "report", {reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
