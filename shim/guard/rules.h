// Which heap blocks --guard has chosen.
#pragma once

#include <span>

#include "common/guard_rule.h"
#include "shim/tracking/call.h"

namespace whofreed {

struct ActiveRule : GuardRule {
  std::string_view text;
  trace::GuardRule* counters;
};

extern bool has_guard_rules;

// Once, before any site is made.
void load_guard_rules();
// For a new trace file.
void record_guard_rules();

std::span<ActiveRule> guard_rules();

// The code in [start, end) is a function that `rule` names. Needs the lock.
void add_guarded_function(const ActiveRule& rule, uintptr_t start, uintptr_t end);

// Null for most. Not for a nested call.
const ActiveRule* rule_for(const Call& call, size_t size);

}  // namespace whofreed
