// The rule of each return address, learned once from libunwind and shared by all threads.
#pragma once

#include <atomic>

#include "shim/base/word_map.h"
#include "shim/stacks/frame_rule.h"

namespace whofreed {

struct Rules {
  WordMap by_return_address;
  std::atomic<uint32_t> unloads;  // a copy of a rule is good until this changes
};

extern Rules rules;

uint64_t learn_rule(uintptr_t return_address);

// `return_address` is not 0. The rule is copied as one word, which the compiler would take apart if it were
// returned.
[[gnu::always_inline]] inline void look_up_rule(uintptr_t return_address, FrameRule& rule) {
  const uint64_t known = rules.by_return_address.find(return_address);
  store(address_of(&rule), known != 0 ? known : learn_rule(return_address));
}

inline FrameRule rule_at(uintptr_t return_address) {
  FrameRule rule;
  look_up_rule(return_address, rule);
  return rule;
}

// Call for every block that the loader frees, before it is freed: that is how a library's end shows, whether
// through dlclose or inside glibc.
void notice_loader_free(uintptr_t block);

}  // namespace whofreed
