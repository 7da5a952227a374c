#pragma once

#include <cstdint>

namespace whofreed {

inline constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

// For a table of 2^bits entries.
constexpr uint64_t table_index(uint64_t key, int bits) { return key * kGoldenRatio >> (64 - bits); }

// A bijection in which every input bit affects every output bit.
constexpr uint64_t scramble(uint64_t value) {
  constexpr uint64_t kOdd = 0xd6e8feb86659fd93;
  value = (value ^ value >> 32) * kOdd;
  value = (value ^ value >> 32) * kOdd;
  return value ^ value >> 32;
}

// Cheaper than scramble, and nearly as good.
constexpr uint64_t fold_product(uint64_t value, uint64_t factor) {
  const auto product = static_cast<__uint128_t>(value) * factor;
  return static_cast<uint64_t>(product ^ product >> 64);
}

constexpr uint64_t combine(uint64_t hash, uint64_t value) {
  return scramble(hash + kGoldenRatio + scramble(value));
}

}  // namespace whofreed
