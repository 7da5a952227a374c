// The steps that allocate, release and reallocate are made of.
#pragma once

#include "shim/heap/damage.h"
#include "shim/heap/heap.h"
#include "shim/heap/mismatch.h"

namespace whofreed {

// For when a block could not be entered in the ledger.
void lose_track();

// False if the ledger has no room.
[[gnu::always_inline]] inline bool enter_block(const Call& call, uintptr_t address, const Request& request,
                                               Source source) {
  const bool pads = source == Source::Mimalloc || backend.pads();
  if (pads) write_guard(address, request.size);
  const Label label{static_cast<uint8_t>(request.form.family), static_cast<uint8_t>(source),
                    request.form.alignment_bits};
  if (!heap.ledger.insert(address, request.size, pads ? guarded_span(request.size) : request.size,
                          call.actor(), label))
    return false;
  count_allocation(call, request.size);
  return true;
}

// Makes `block` live as it was. Its slot is there, so this cannot fail.
inline void restore_block(const Block& block) {
  heap.ledger.insert(block.address, block.size, span_of(block.size), block.allocated, block.label);
  for (const BlockFlag flag : {kDamageReported, kHoldsBlocks, kInFlight}) {
    if ((block.flags & flag) != 0) heap.ledger.set_flag(block.address, flag);
  }
}

// A program may have taken away access to the whole pages in a block, or to those of a page-aligned one.
inline bool may_be_protected(const Block& block) {
  return block.size >= kPageSize || (source_of(block) == Source::Next && block.address % kPageSize == 0);
}

// Looks over a block that `call` has just won in the ledger. False if it must not go back to its allocator.
[[gnu::always_inline]] inline bool check_released(const Call& call, const Block& block, Release how) {
  if (fork_page.scanners != 0) [[unlikely]] {
    if (call.is_nested()) return false;
    wait_for_scan(call.workspace());
  }
  if (!matches(block, how)) [[unlikely]] {
    report_mismatch(call, block.address, Block(block), how);
  }
  if (!backend.pads() || (!may_be_protected(block) && is_guard_intact(block.address, block.size)))
      [[likely]] {
    return true;
  }
  return check_guard_at_free(call, Block(block));
}

// Puts a checked block in quarantine, or gives it back to its allocator.
void retire_block(const Call& call, const Block& block);

// For a pointer that is no live block's. True if it has been dealt with as an error; false if it may be a
// block that the shim never saw, and should go on to the allocator.
bool refuse_release(const Call& call, uintptr_t address, const Block& known, Release how);

}  // namespace whofreed
