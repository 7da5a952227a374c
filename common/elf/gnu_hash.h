#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace whofreed::elf {

constexpr uint32_t gnu_hash(std::string_view name) {
  uint32_t hash = 5381;
  for (const char letter : name) hash = hash * 33 + static_cast<unsigned char>(letter);
  return hash;
}

// Finds what a module exports without reading all of .dynsym.
class GnuHashTable {
 public:
  GnuHashTable() = default;
  explicit GnuHashTable(std::span<const uint32_t> words) {
    constexpr uint64_t kHeaderWords = 4;
    if (words.size() < kHeaderWords) return;
    const uint64_t filter_words = uint64_t{words[2]} * 2;
    if (filter_words == 0 || kHeaderWords + filter_words + words[0] > words.size()) return;
    first_symbol_ = words[1];
    filter_shift_ = words[3] % 32;
    filter_ = words.subspan(kHeaderWords, filter_words);
    buckets_ = words.subspan(kHeaderWords + filter_words, words[0]);
    chains_ = words.subspan(kHeaderWords + filter_words + words[0]);
  }

  [[nodiscard]] bool exists() const { return !buckets_.empty(); }

  // Visits the index of each symbol that has this hash. The table must exist.
  void find(uint32_t hash, auto visit) const {
    if (!filter_has(hash, hash) || !filter_has(hash, hash >> filter_shift_)) return;
    for (size_t index = buckets_[hash % buckets_.size()]; index - first_symbol_ < chains_.size(); ++index) {
      const uint32_t link = chains_[index - first_symbol_];
      if ((link | 1) == (hash | 1)) visit(index);
      if ((link & 1) != 0) break;
    }
  }

 private:
  // The filter's 64-bit words are read in halves. Their number is a power of two.
  [[nodiscard]] bool filter_has(uint32_t hash, uint32_t bit) const {
    return (filter_[(hash / 64 * 2 + bit / 32 % 2) & (filter_.size() - 1)] >> bit % 32 & 1) != 0;
  }

  std::span<const uint32_t> filter_;
  std::span<const uint32_t> buckets_;
  std::span<const uint32_t> chains_;
  uint32_t first_symbol_ = 0;
  uint32_t filter_shift_ = 0;
};

}  // namespace whofreed::elf
