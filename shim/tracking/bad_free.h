// The findings of a release that any allocator can have.
#pragma once

#include "shim/record/evidence.h"
#include "shim/tracking/allocator.h"

namespace whofreed {

// Evidence whose culprit is a call that releases `address`.
class BadFree : public Evidence {
 public:
  BadFree(trace::Kind kind, const Call& call, const Allocator& allocator, uintptr_t address)
      : Evidence(kind, allocator, address), registers_(Registers::of(call.caller())) {
    add_culprit(trace::Role::BadFree, &call.function(), call.actor(), registers_);
  }

 private:
  Registers registers_;
};

// For an address that is no live block's: a double free, or an invalid one, saying where the pointer lies.
// `known` is what the ledger has at that address, and `earlier` the block that was there before it, if that
// is known.
void report_bad_free(const Call& call, const Allocator& allocator, uintptr_t address, const Block& known,
                     trace::Severity severity = trace::Severity::Error, const Block& earlier = {});

// For a live block of `owner` that was given to another allocator.
void report_wrong_allocator(const Call& call, const Allocator& owner, const Block& block,
                            trace::Severity severity = trace::Severity::Error);

}  // namespace whofreed
