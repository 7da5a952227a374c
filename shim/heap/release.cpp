#include "shim/heap/release.h"

#include <algorithm>

#include "shim/base/lock.h"
#include "shim/buffers/in_flight.h"
#include "shim/guard/pages.h"
#include "shim/pools/chunks.h"
#include "shim/tracking/bad_free.h"
#include "shim/tracking/runtime_allocator.h"

namespace whofreed {
namespace {

// Probes only the pages that the block could have had protected.
bool can_read(const Block& block, size_t length) {
  const bool is_aligned = block.address % kPageSize == 0;
  const uintptr_t end = is_aligned ? block.address + length
                                   : std::min(block.address + length, round_down(block.end(), kPageSize));
  for (uintptr_t page = round_up(block.address, kPageSize); page < end; page += kPageSize) {
    if (!is_readable(page)) return false;
  }
  return true;
}

// `block` as it was before `call` freed it.
void finish_release(const Call& call, const Block& block, Release how) {
  count_free(call, heap, block, Handoff::ListedOutsidePools);
  if ((block.flags & kHoldsBlocks) != 0) end_blocks_in(call, block);
  if (check_released(call, block, how)) retire_block(call, block);
}

Found block_of_another_allocator(const Call& call, uintptr_t address) {
  if (call.is_nested() || (first_pool() == nullptr && first_runtime_allocator() == nullptr)) return {};
  const Found found = live_block_elsewhere(address, nullptr);
  return found.allocator != &heap && found.block.address == address ? found : Found{};
}

// A foreign allocator has functions of its own, so only a pointer that it cannot have made is known to be
// bad.
bool is_certainly_no_block(const Call& call, uintptr_t address) {
  if (call.is_nested()) return false;
  if (address < kPageSize || call.workspace().walker.stack_contains(call.caller(), address)) return true;
  const Lock lock;
  return is_static_data_outside(address, backend.library());
}

}  // namespace

bool check_released(const Call& call, const Block& block, Release how) {
  if (fork_page.scanners != 0) {
    if (call.is_nested()) return false;
    wait_for_scan(call.workspace());
  }
  if (!matches(block, how)) report_mismatch(call, block.address, block, how);
  if ((block.flags & kHoldsBlocks) != 0) check_heap_block_was_not_lent(call, block);
  const bool is_sound = !backend.pads() || check_guard_at_free(call, block);
  if (!report_free_in_flight(call, heap, block)) return is_sound;
  heap.ledger.set_flag(block.address, kDamageReported);
  return is_out_of_room_to_withhold(block);
}

void retire_block(const Call& call, const Block& block) {
  if (is_guarded(block) && !call.is_nested()) return retire_guarded_block(block.address);
  if (call.is_nested()) {
    // The outer call may be inside mimalloc.
    if (source_of(block) == Source::Next) give_back(block.address, Source::Next);
    return;
  }
  size_t length = span_of(block.size);
  // A foreign allocator's own functions may have shortened the block.
  if (!backend.pads() && backend.can_measure())
    length = std::min(length, backend.next_usable_size(pointer_to(block.address)));
  Quarantine& quarantine = call.workspace().quarantine;
  if (!quarantine.takes(length)) return give_back(block.address, source_of(block));
  auto coverage = quarantine.coverage_for(length);
  if (may_be_protected(block) &&
      !can_read(block, coverage == Quarantine::Entry::kWhole ? length : Quarantine::kSmallLength)) {
    coverage = Quarantine::Entry::kNothing;
  }
  if (quarantine.admit(block.address, length, source_of(block), coverage,
                       Evict{call.workspace().spare_blocks}))
    review_freed_blocks(call);
}

bool refuse_release(const Call& call, uintptr_t address, const Block& known, Release how) {
  if (const Block meant = block_behind_array_cookie(address, how); meant.is_live()) {
    const Block block = win_block(call, heap, meant.address);
    if (block.is_live()) {
      report_mismatch(call, address, block, how);
      finish_release(call, block, {form_of(block)});
      return true;
    }
  }
  const Found other = block_of_another_allocator(call, address);
  // A pool may have passed on a block that a foreign allocator made unseen.
  const bool is_runtimes = other.allocator != nullptr && !other.allocator->is_pool;
  if (!is_runtimes && !known.is_freed() && !backend.sees_all() && !is_certainly_no_block(call, address))
    return false;
  other.allocator != nullptr ? report_wrong_allocator(call, *other.allocator, other.block)
                             : report_bad_free(call, heap, address, known);
  return true;
}

void release_slow(const Call& call, uintptr_t address, Release how) {
  if (is_idle) return backend.give_back(address, Source::Next);
  const Block block = win_block(call, heap, address);
  if (block.is_live()) return finish_release(call, block, how);
  if (!refuse_release(call, address, block, how)) backend.give_back(address, Source::Next);
}

void finish_common_release(const Call& call, Ledger::CommonSlot slot, Release how) {
  const Block block = slot.as_it_was(label_for(how.form, Source::Mimalloc));
  note_change(call, heap, BlockChange::Free, block);
  finish_release(call, block, how);
}

void review_freed_blocks(const Call& call) {
  call.workspace().spare_blocks.pass_on(this_thread.counters->other_frees >
                                        this_thread.counters->own_frees / 4);
  // The quarantines of ended threads would keep their share for ever.
  Workspace* idle = Quarantine::is_crowded() ? take_idle_workspace_with_blocks() : nullptr;
  if (idle == nullptr) return;
  idle->call = &call.function();
  if (fork_page.scanners == 0) idle->quarantine.empty(Evict{call.workspace().spare_blocks});
  idle->call = nullptr;
  return_workspace(*idle);
}

void Evict::slow(const Quarantine::Entry& entry) {
  if (entry.is_unchanged() || report_write_after_free(entry, trace::Moment::QuarantineEnd))
    give_back(entry.address(), entry.source());
}

}  // namespace whofreed
