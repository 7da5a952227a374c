// The rule of each return address, learned once from libunwind and shared by all threads.
#pragma once

#include <atomic>
#include <bit>

#include "shim/base/word_map.h"
#include "shim/stacks/frame_rule.h"

namespace whofreed {

struct Rules {
  WordMap by_return_address;
  std::atomic<uint32_t> unloads;  // a copy of a rule is good until this changes
};

extern Rules rules;

FrameRule learn_rule(uintptr_t return_address);

// `return_address` is not 0.
inline FrameRule rule_at(uintptr_t return_address) {
  const uint64_t known = rules.by_return_address.find(return_address);
  return known != 0 ? std::bit_cast<FrameRule>(known) : learn_rule(return_address);
}

// Call for every block that the loader frees, before it is freed: that is how a library's end shows, whether
// through dlclose or inside glibc.
void notice_loader_free(uintptr_t block);

}  // namespace whofreed
