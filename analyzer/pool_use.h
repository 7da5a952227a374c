// What was seen of each pool, summed over all processes.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// A described function in one place. One that is still Wanted matched nothing in any process.
struct FunctionUse {
  std::string name;
  trace::PoolRole role{};
  trace::HookState state{};
  std::string module;
  std::string symbol;
  std::string reason;  // why it was Refused
  uint64_t calls = 0;
  std::set<std::string> inlined_into;
  std::vector<std::string> near_names;
};

struct PoolUse {
  std::string name;
  std::string origin;  // "file:line"; empty for a built-in one
  std::vector<FunctionUse> functions;
  uint64_t unknown_frees = 0;

  // Of the functions with that role, or of all.
  [[nodiscard]] uint64_t calls(std::optional<trace::PoolRole> role = {}) const;
};

// Sorted by name. A pool that nobody asked for is left out if it was never called and nothing was refused.
std::vector<PoolUse> pool_use_of(const Trace& trace, Symbolizer& symbolizer);

}  // namespace whofreed::report
