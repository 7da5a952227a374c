// Blocks that a pending request uses.
#pragma once

#include "shim/tracking/allocator.h"

namespace whofreed {

// One request's claim on one block. Valid when zeroed. Needs the lock.
class Claim {
 public:
  void take(Allocator& allocator, uintptr_t block, uint8_t flags, Actor posted);
  // Does nothing if it has been given up already.
  void give_up() {
    if (allocator_ != nullptr) unlink();
  }

 private:
  friend bool report_claimed_block(const Call& call, const Allocator& allocator, const Block& block);

  void unlink();

  const Allocator* allocator_;  // null unless it is in force
  uintptr_t block_;
  Actor posted_;
  Claim* previous_;  // on the same address
  Claim* next_;
};

// Whether claims count in this process. They do not in a forked child, which has no requests.
void enforce_claims(bool on);

bool report_claimed_block(const Call& call, const Allocator& allocator, const Block& block);

// `block` as it was before `call` freed it. True if a request still used it.
[[gnu::always_inline]] inline bool report_free_in_flight(const Call& call, const Allocator& allocator,
                                                         const Block& block) {
  return (block.flags & kInFlight) != 0 && report_claimed_block(call, allocator, block);
}

}  // namespace whofreed
