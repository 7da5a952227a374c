// The steps that allocate, release and reallocate are made of.
#pragma once

#include "shim/guard/rules.h"
#include "shim/heap/damage.h"
#include "shim/heap/heap.h"
#include "shim/heap/mismatch.h"

namespace whofreed {

// glibc's fast ones, for the program's blocks. The plain names lead to the library's own: see
// hooks/CMakeLists.txt.
void* libc_memset(void* target, int byte, size_t size) asm("__real_memset");
void* libc_memcpy(void* target, const void* source, size_t size) asm("__real_memcpy");

// A block of mimalloc's up to this size is common, and takes the fast way through each step.
inline constexpr size_t kLargestCommon = 488;
static_assert(guarded_span(kLargestCommon) <
              std::min({Ledger::kCommonSpanLimit, SpareBlocks::kSpanLimit, kFixedLengths.size() * kPiece}));
static_assert(guarded_span(kLargestCommon + 1) == Ledger::kCommonSpanLimit);

// Null if it cannot serve this thread.
[[gnu::always_inline]] inline void* take_from_mimalloc(size_t span, size_t alignment) {
  return this_thread.has_ended ? nullptr : backend.take_small(this_thread.small_heap, span, alignment);
}

// For when a block could not be entered in the ledger.
void lose_track();

inline Label label_for(Form form, Source source) {
  return {static_cast<uint8_t>(form.family), static_cast<uint8_t>(source), form.alignment_bits};
}

// Null for most. A foreign allocator's own functions must not be given blocks that are not its own.
[[gnu::always_inline]] inline const ActiveRule* rule_that_guards(const Call& call, size_t size) {
  return has_guard_rules && backend.pads() && !call.is_nested() ? rule_for(call, size) : nullptr;
}

// Gives a block its guard and enters it in the ledger. False if that has no room.
bool enter_block(const Call& call, uintptr_t address, const Request& request, Source source);

// Makes `block` live as it was. Its slot is there, so this cannot fail.
inline void restore_block(const Block& block) { heap.ledger.put(block, span_of(block.size)); }

[[gnu::always_inline]] inline void give_back(uintptr_t address, Source source) {
  // The address may be handed out again unseen, and then this record would call a legal free a second one.
  if (!backend.sees_all()) [[unlikely]] {
    heap.ledger.erase(address);
  }
  backend.give_back(address, source);
}

// Looks over a block that `call` has just won in the ledger. False if it must not go back to its allocator.
bool check_released(const Call& call, const Block& block, Release how);

// Puts a checked block in quarantine, or gives it back to its allocator.
void retire_block(const Call& call, const Block& block);

// For a pointer that is no live block's. True if it has been dealt with as an error; false if it may be a
// block that the shim never saw, and should go on to the allocator.
bool refuse_release(const Call& call, uintptr_t address, const Block& known, Release how);

}  // namespace whofreed
