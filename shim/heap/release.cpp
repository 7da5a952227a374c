#include <algorithm>

#include "shim/base/lock.h"
#include "shim/heap/steps.h"
#include "shim/loader/modules.h"
#include "shim/stacks/rules.h"
#include "shim/tracking/bad_free.h"

namespace whofreed {
namespace {

[[gnu::always_inline]] inline void give_back(uintptr_t address, Source source) {
  // The address may be handed out again unseen, and then this record would call a legal free a second one.
  if (!backend.sees_all()) [[unlikely]] {
    heap.ledger.erase(address);
  }
  backend.give_back(address, source);
}

struct Evict {
  [[gnu::always_inline]] void operator()(Quarantine::Entry entry) const {
    if (!entry.is_unchanged()) [[unlikely]] {
      if (!report_write_after_free(entry.address(), trace::Moment::QuarantineEnd)) return;
    }
    give_back(entry.address(), static_cast<Source>(entry.source()));
  }
};

[[gnu::noinline]] void empty_an_idle_quarantine(const Call& call) {
  Workspace* idle = take_idle_workspace_with_blocks();
  if (idle == nullptr) return;
  idle->call = &call.function();
  if (fork_page.scanners == 0) idle->quarantine.empty(Evict());
  idle->call = nullptr;
  return_workspace(*idle);
}

[[gnu::always_inline]] inline void admit(const Call& call, const Quarantine::Entry& entry) {
  if (call.workspace().quarantine.admit(entry, Evict()) && Quarantine::is_crowded()) [[unlikely]] {
    empty_an_idle_quarantine(call);
  }
}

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

[[gnu::always_inline]] inline void retire_common(const Call& call, const Block& block) {
  const size_t span = guarded_span(block.size);
  if (source_of(block) == Source::Mimalloc && span <= Quarantine::kSmallLength && !call.is_nested() &&
      call.workspace().quarantine.takes(span)) [[likely]] {
    return admit(call, {block.address, span, block.label.source, Quarantine::Entry::kWhole});
  }
  retire_block(call, Block(block));
}

// A foreign allocator has functions of its own, so only a pointer that it cannot have made is known to be
// bad.
bool is_certainly_no_block(const Call& call, uintptr_t address) {
  if (call.is_nested()) return false;
  if (address < kPageSize || call.workspace().walker.last_stack_contains(address)) return true;
  const Lock lock;
  return is_static_data_outside(address, backend.library());
}

}  // namespace

void retire_block(const Call& call, const Block& block) {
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
  admit(call, {block.address, length, block.label.source, coverage});
}

bool refuse_release(const Call& call, uintptr_t address, const Block& known, Release how) {
  if (const Block meant = block_behind_array_cookie(address, how); meant.is_live()) {
    const Block block = heap.ledger.release(meant.address, call.actor());
    if (block.is_live()) {
      report_mismatch(call, address, block, how);
      count_free(call, heap, block);
      if (check_released(call, block, {form_of(block)})) retire_block(call, block);
      return true;
    }
  }
  if (!known.is_freed() && !backend.sees_all() && !is_certainly_no_block(call, address)) return false;
  report_bad_free(call, heap, address, known);
  return true;
}

void release(const Call& call, void* pointer, Release how) {
  const uintptr_t address = address_of(pointer);
  if (is_in_loader(call.caller().pc())) [[unlikely]] {
    notice_loader_free(address);
  }
  const Block block = heap.ledger.release(address, call.actor());
  if (!block.is_live()) [[unlikely]] {
    if (!refuse_release(call, address, Block(block), how)) backend.give_back(address, Source::Next);
    return;
  }
  count_free(call, heap, block);
  if (check_released(call, block, how)) [[likely]] {
    retire_common(call, block);
  }
}

}  // namespace whofreed
