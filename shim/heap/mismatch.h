#pragma once

#include "shim/heap/heap.h"

namespace whofreed {

inline Form form_of(const Block& block) {
  return {static_cast<Family>(block.label.family), static_cast<uint8_t>(block.label.qualifier)};
}

inline bool matches(const Block& block, Release how) {
  const Form form = form_of(block);
  return (form.family == how.form.family && form.alignment_bits == how.form.alignment_bits &&
          (how.size == Release::kUnsized || how.size == block.size)) ||
         form.family == Family::Any;
}

// `address` is what the call was given.
void report_mismatch(const Call& call, uintptr_t address, const Block& block, Release how);

// An array of objects with destructors starts with its length, so confusing the two forms of delete gives a
// pointer that is off by that cookie. Gives the live block that such a release meant, if this is one.
Block block_behind_array_cookie(uintptr_t address, Release how);

}  // namespace whofreed
