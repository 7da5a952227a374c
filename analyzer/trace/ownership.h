// Who allocated and freed how much.
#pragma once

#include <string>
#include <vector>

#include "analyzer/trace/model.h"

namespace whofreed::report {

struct Ownership {
  uint64_t allocations = 0;
  uint64_t allocated_bytes = 0;
  uint64_t frees = 0;            // calls made, whoever owned the block
  uint64_t freed_by_others = 0;  // own blocks that another thread freed
  uint64_t live_bytes = 0;

  Ownership& operator+=(const Ownership& other);
};

struct ThreadOwnership {
  trace::ThreadIdentity thread;  // id 0 stands for many ended threads
  Ownership ownership;
};

// By thread number, with the sum of ended threads last and only if they did anything.
std::vector<ThreadOwnership> ownership_by_thread(const Process& process);

Ownership ownership_of(const Process& process);

// Whether the counters may lag behind what the process did.
bool has_lower_bound_counters(const Process& process);

std::string thread_name(const trace::ThreadIdentity& thread);

}  // namespace whofreed::report
