#pragma once

#include <cstdint>
#include <optional>

#include "common/fixed_text.h"

namespace whofreed {

struct Mapping {
  uintptr_t start = 0;
  uintptr_t end = 0;  // equal to `start` if nothing is mapped at the address
  Path name;

  [[nodiscard]] bool contains(uintptr_t address) const { return address >= start && address < end; }
};

// The line of /proc/self/maps for `address`; nothing if that file cannot be read. Needs much stack.
std::optional<Mapping> mapping_at(uintptr_t address);

}  // namespace whofreed
