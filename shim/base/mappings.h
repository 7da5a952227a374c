#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/fixed_text.h"
#include "shim/base/address_range.h"

namespace whofreed {

// /proc/self is empty once the first thread has exited.
inline constexpr const char* kMapsFile = "/proc/thread-self/maps";

// A line of that file, which it points into.
struct MapsLine : AddressRange {
  bool is_readable = false;
  bool is_writable = false;
  bool is_executable = false;
  bool is_shared = false;
  bool is_deleted = false;
  std::string_view name;

  static MapsLine parse(std::string_view line);
};

// Empty if nothing is mapped at the address.
struct Mapping : AddressRange {
  Path name;
  bool is_deleted = false;
};

// Nothing if the file cannot be read. Needs much stack.
std::optional<Mapping> mapping_at(uintptr_t address);

}  // namespace whofreed
