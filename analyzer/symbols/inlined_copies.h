// Where the compiler inlined a function, and so bypassed a hook on its entry.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace whofreed::report {

class DebugInfo;

// Reading all of a large binary's debug information takes long.
enum class Reach { OwnUnit, AllUnits };

struct InlineQuery {
  uint64_t function = 0;
  std::set<uint64_t> hooked;  // copies inside these functions do not count, since those calls are seen
  Reach reach{};

  bool operator<(const InlineQuery& other) const {
    return std::tie(function, hooked, reach) < std::tie(other.function, other.hooked, other.reach);
  }
};

// The names of the functions that hold a copy, sorted.
std::vector<std::string> find_inlined_copies(DebugInfo& debug_info, const InlineQuery& query);

}  // namespace whofreed::report
