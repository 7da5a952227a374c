#include "shim/heap/reallocate.h"

#include <algorithm>
#include <cstring>

#include "shim/leaks/realloc_gate.h"
#include "shim/pools/chunks.h"
#include "shim/ranks/heap_summary.h"

namespace whofreed {
namespace {

// A short block always moves, so that a stale pointer to it shows. Moving a long one at every step of its
// growth would take quadratic time.
constexpr size_t kLongestAlwaysMoved = 1024;

[[gnu::noinline]] void* allocate_anew(const Call& call, size_t size) { return allocate(call, {size}); }

bool stays_in_small_block(const Block& block, size_t size) {
  if (source_of(block) != Source::Mimalloc || size > Backend::kLargestSmall) return false;
  const size_t span = guarded_span(size);
  return span == guarded_span(block.size) || (block.size > kLongestAlwaysMoved && size > block.size &&
                                              span <= backend.room_in_small(block.address));
}

bool goes_to_next(const Block& block, size_t size) {
  if (source_of(block) != Source::Next) return false;
  return std::min(block.size, size) > kLongestAlwaysMoved ||
         (!backend.pads() && (size == 0 || !backend.can_measure()));
}

void* reallocate_by_next(const Call& call, uintptr_t address, size_t size) {
  return adopt(call, backend.next_realloc(pointer_to(address), size == 0 ? 0 : span_of(size)), {size});
}

// The program goes on with a new block, and with whatever can still be read at the bad pointer.
void* replace_bad_block(const Call& call, uintptr_t address, size_t size) {
  const Block around = heap.ledger.containing(address);
  void* fresh = size > 0 ? allocate_anew(call, size) : nullptr;
  if (fresh == nullptr) return nullptr;
  const size_t wanted = around.is_known() ? std::min(size, around.end() - address) : size;
  size_t length = 0;
  while (length < wanted && is_readable(address + length))
    length = round_up(address + length + 1, kPageSize) - address;
  std::memmove(fresh, pointer_to(address), std::min(length, wanted));
  return fresh;
}

void* move_block(const Call& call, const Block& block, size_t size, bool is_sound) {
  void* moved = allocate_anew(call, size);
  if (moved == nullptr) return nullptr;
  // A foreign allocator lets the program use all that it rounded up to.
  const bool ask = !backend.pads() && backend.can_measure();
  libc_memcpy(moved, pointer_to(block.address),
              std::min(size, ask ? backend.next_usable_size(pointer_to(block.address)) : block.size));
  if (is_sound) retire_block(call, block);
  return moved;
}

}  // namespace

void* reallocate_slow(const Call& call, void* pointer, size_t size) {
  const uintptr_t address = address_of(pointer);
  if (size == 0 && backend.pads()) {
    release(call, pointer, {});
    return nullptr;
  }
  const leaks::ReallocPass pass;
  const Block block = win_block(call, heap, address);
  if (!block.is_live()) [[unlikely]] {
    return refuse_release(call, address, block, {}) ? replace_bad_block(call, address, size)
                                                    : reallocate_by_next(call, address, size);
  }
  if (summarises_heap) summarise_request(call, size);
  const bool is_sound = check_released(call, block, {});
  void* result = nullptr;
  const bool may_stay = is_sound && rule_that_guards(call, size) == nullptr;
  if (may_stay && !call.is_nested() && stays_in_small_block(block, size) &&
      enter_block(call, address, {size}, Source::Mimalloc)) {
    result = pointer;
  } else if (may_stay && goes_to_next(block, size)) {
    if (!backend.sees_all()) heap.ledger.erase(address);
    result = reallocate_by_next(call, address, size);
  } else {
    result = move_block(call, block, size, is_sound);
  }
  if (result == nullptr && size > 0) {
    restore_block(block);
    note_change(call, heap, BlockChange::Kept, block);
    return nullptr;
  }
  count_free(call, heap, block, Handoff::ListedOutsidePools);
  if ((block.flags & kHoldsBlocks) != 0)
    result == pointer ? (void)heap.ledger.set_flag(address, kHoldsBlocks) : end_blocks_in(call, block);
  return result;
}

}  // namespace whofreed
