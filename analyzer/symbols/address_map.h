#pragma once

#include <cstdint>
#include <map>

namespace whofreed::report {

// Values by half-open address range.
template <typename Value>
class AddressMap {
 public:
  // Of ranges that begin at one address, the first one added stays, and is returned. Null for no range.
  Value* add(uint64_t begin, uint64_t end, const Value& value) {
    // Linkers move discarded code to address 0 or 1.
    if (begin <= 1 || begin >= end) return nullptr;
    return &ranges_.try_emplace(begin, Range{end, value}).first->second.value;
  }

  // Null unless a range covers the address.
  [[nodiscard]] const Value* find(uint64_t address) const {
    auto after = ranges_.upper_bound(address);
    if (after == ranges_.begin()) return nullptr;
    const Range& range = (--after)->second;
    return address < range.end ? &range.value : nullptr;
  }

 private:
  struct Range {
    uint64_t end;
    Value value;
  };
  std::map<uint64_t, Range> ranges_;
};

}  // namespace whofreed::report
