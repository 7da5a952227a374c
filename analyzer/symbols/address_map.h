#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace whofreed::report {

// Values by half-open address range. It is filled first, and then searched.
template <typename Value>
class AddressMap {
 public:
  struct Range {
    uint64_t begin;
    uint64_t end;
    Value value;
  };

  void add(uint64_t begin, uint64_t end, const Value& value) {
    // Linkers move discarded code to address 0 or 1.
    if (begin <= 1 || begin >= end) return;
    ranges_.push_back({begin, end, value});
    is_sorted_ = false;
  }

  // The ranges that begin nearest before the address, in the order in which they were added, if the first of
  // them covers it.
  std::span<const Range> find_all(uint64_t address) {
    const auto by_begin = [](const Range& a, const Range& b) { return a.begin < b.begin; };
    if (!is_sorted_) std::stable_sort(ranges_.begin(), ranges_.end(), by_begin);
    is_sorted_ = true;
    const auto after = std::partition_point(ranges_.begin(), ranges_.end(),
                                            [&](const Range& range) { return range.begin <= address; });
    if (after == ranges_.begin()) return {};
    const std::span<const Range> found(std::lower_bound(ranges_.begin(), after, after[-1], by_begin), after);
    return address < found.front().end ? found : found.first(0);
  }

  // The first of those, or null.
  const Value* find(uint64_t address) {
    const std::span found = find_all(address);
    return found.empty() ? nullptr : &found.front().value;
  }

 private:
  std::vector<Range> ranges_;
  bool is_sorted_ = true;
};

}  // namespace whofreed::report
