#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace whofreed {

// Of addresses; half-open, and empty unless `start` is below `end`.
struct AddressRange {
  uintptr_t start = 0;
  uintptr_t end = 0;

  [[nodiscard]] bool is_empty() const { return start >= end; }
  [[nodiscard]] size_t size() const { return is_empty() ? 0 : end - start; }
  [[nodiscard]] bool contains(uintptr_t address) const { return address >= start && address < end; }
  [[nodiscard]] AddressRange within(AddressRange other) const {
    return {std::max(start, other.start), std::min(end, other.end)};
  }
};

}  // namespace whofreed
