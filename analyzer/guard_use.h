// What each --guard came to, over all processes.
#pragma once

#include <string>
#include <vector>

#include "analyzer/trace/model.h"

namespace whofreed::report {

struct GuardUse {
  std::string rule;
  uint64_t guarded = 0;
  uint64_t passed_over = 0;
  bool found_function = false;
};

std::vector<GuardUse> guard_use_of(const Trace& trace);

// A sentence for each rule that matched nothing, or left blocks unguarded.
std::vector<std::string> guard_notices(const std::vector<GuardUse>& guards);

}  // namespace whofreed::report
