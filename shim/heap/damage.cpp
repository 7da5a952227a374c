#include "shim/heap/damage.h"

#include <atomic>
#include <utility>

#include "shim/guard/pages.h"
#include "shim/heap/heap.h"
#include "shim/record/evidence.h"

namespace whofreed {
namespace {

constexpr size_t kMostWithheldBytes = size_t{64} << 20;

constinit std::atomic<size_t> withheld_bytes;

// The changed guard bytes, as offsets in the block.
struct Change {
  size_t from = 0;
  size_t to = 0;
  bool at_start = false;
  bool at_end = false;

  [[nodiscard]] bool any() const { return to > from; }
  [[nodiscard]] bool ran_through() const { return at_start && at_end; }
};

Change guard_change(const Block& block) {
  const size_t span = end_of_guard(block) - block.address;
  if (!block.is_known() || !backend.pads() || !is_readable(block.end()) ||
      !is_readable(block.address + span - 1))
    return {};
  const Guard guard(block.address, block.size);
  size_t from = block.size;
  size_t to = span;
  while (from < to && guard.is_intact_at(block.address + from)) ++from;
  while (from < to && guard.is_intact_at(block.address + to - 1)) --to;
  // Whatever went further than a guarded block's last byte met its fence.
  return {from, to, from == block.size, from < to && to == span && !is_guarded(block)};
}

bool is_reported(const Block& block) { return (block.flags & kDamageReported) != 0; }

// Allocators round sizes up and leave unused blocks between used ones.
size_t widest_gap_beside(const Block& block) {
  return 512 + std::min<size_t>(block.size / 4, Backend::kLargestSmall);
}

Block last_block_before(uintptr_t address, size_t reach) {
  Block nearest;
  heap.ledger.for_each_overlapping(address - reach, address, [&](const Block& other) {
    if (other.end() <= address && other.address > nearest.address) nearest = other;
  });
  return nearest;
}

Block block_before(const Block& block) {
  return last_block_before(block.address - 1, widest_gap_beside(block));
}

Block block_after(const Block& block) {
  const uintptr_t end = block.address + guarded_span(block.size);
  Block nearest;
  heap.ledger.for_each_overlapping(end, end + widest_gap_beside(block), [&](const Block& other) {
    if (other.address >= end && (!nearest.is_known() || other.address < nearest.address)) nearest = other;
  });
  return nearest;
}

// One long write damages a row of blocks. Gives the live block where a write that reached `block` began, if
// any.
Block start_of_overrun_into(const Block& block) {
  Block start;
  for (Block other = block_before(block); !is_reported(other) && guard_change(other).ran_through();
       other = block_before(other)) {
    if (other.is_live()) start = other;
  }
  return start;
}

// Marks the blocks that a write from `block` ran into, so that they are not findings of their own.
void explain_blocks_after(const Block& block, Evidence& evidence) {
  bool is_first = true;
  for (Block other = block_after(block); other.is_known(); other = block_after(other)) {
    const Change change = guard_change(other);
    if (other.is_freed() || change.at_start) heap.ledger.set_flag(other.address, kDamageReported);
    if (other.is_live() && change.at_start && std::exchange(is_first, false))
      evidence.add_context(trace::Role::Neighbour, other.allocated);
    if (!change.ran_through()) return;
  }
}

void report_overflow(Block block, Change change, trace::Moment moment, const Call* freeing) {
  // A block that is being freed is checked only once, and may yet be written to in quarantine.
  if ((freeing == nullptr || change.ran_through()) &&
      is_reported(heap.ledger.set_flag(block.address, kDamageReported)))
    return;
  block.state = Block::State::Live;
  Evidence evidence(trace::Kind::Overflow, heap, block.address);
  evidence.add_block(block);
  if (freeing != nullptr) evidence.add_context(trace::Role::Free, freeing->actor());
  evidence.finding.moment = moment;
  evidence.finding.changed_from = change.from;
  evidence.finding.changed_to = change.to;
  evidence.bytes_now = {pointer_to<char>(block.address + change.from), change.to - change.from};
  if (change.ran_through()) {
    evidence.finding.detail = trace::Detail::RanThrough;
    explain_blocks_after(block, evidence);
    // Its lists of unused blocks run through those blocks.
    if (source_of(block) == Source::Mimalloc) backend.abandon_mimalloc();
  } else if (const Block next = block_after(block);
             change.at_end && next.address == block.address + change.to) {
    evidence.finding.detail = trace::Detail::OnlyGuardEnd;
    evidence.add_context(trace::Role::Neighbour, next.allocated);
  }
  evidence.record();
}

// True if the damage to `block` is the work of an earlier block's overrun.
bool blame_earlier_block(const Block& block, trace::Moment moment) {
  const Block start = start_of_overrun_into(block);
  if (!start.is_live()) return false;
  report_overflow(start, guard_change(start), moment, nullptr);
  heap.ledger.set_flag(block.address, kDamageReported);
  return true;
}

Change check_guard(const Block& block, trace::Moment moment, const Call* freeing) {
  const Change change = guard_change(block);
  if (change.any() && !is_reported(block) && !(change.at_start && blame_earlier_block(block, moment))) {
    report_overflow(block, change, moment, freeing);
  }
  return change;
}

void report_changed_header(const Call& call, const Block& block) {
  // The block whose overrun did it may have been freed since.
  if (is_reported(block) || guard_change(block_before(block)).ran_through())
    return (void)blame_earlier_block(block, trace::Moment::Free);
  Evidence evidence(trace::Kind::Overflow, heap, block.address);
  evidence.add_block(block);
  evidence.add_context(trace::Role::Free, call.actor());
  evidence.finding.moment = trace::Moment::Free;
  evidence.finding.detail = trace::Detail::BeforeStart;
  evidence.finding.changed_from = -sizeof(size_t);
  evidence.bytes_now = {pointer_to<char>(block.address - sizeof(size_t)), sizeof(size_t)};
  evidence.record();
}

// Only bytes that are known to have changed are shown: the rest of a block is the user's data.
void record_with_change(Evidence& evidence, const Quarantine::Entry& entry) {
  const LocatedChange change = entry.change();
  evidence.finding.changed_from = change.from;
  evidence.finding.changed_to = change.to;
  if (change.is_exact) {
    evidence.bytes_now = {pointer_to<char>(entry.address() + change.from), change.to - change.from};
    evidence.bytes_before = {change.before.data(), change.to - change.from};
  }
  evidence.record();
}

}  // namespace

uintptr_t end_of_guard(const Block& block) {
  const uintptr_t end = block.address + guarded_span(block.size);
  return is_guarded(block) ? std::min(end, round_up(block.end(), kPageSize)) : end;
}

bool has_intact_guard(const Block& block) {
  const Guard guard(block.address, block.size);
  if (!is_guarded(block)) return guard.is_intact();
  for (uintptr_t at = block.end(), end = end_of_guard(block); at != end; ++at) {
    if (!guard.is_intact_at(at)) return false;
  }
  return true;
}

void check_live_block(uintptr_t address, trace::Moment moment) {
  if (const Block block = heap.ledger.find(address); block.is_live()) check_guard(block, moment, nullptr);
}

Block block_at_or_before(uintptr_t address) {
  constexpr size_t kJustPast = 64;
  const GuardedRegion region = guarded_region_at(address);
  const Block block = region.start != 0 ? heap.ledger.find(region.block) : heap.ledger.containing(address);
  if (block.is_known() || address < 2 * kPageSize) return block;
  // A long block is mapped by itself, so an overrun faults at the end of its last page.
  const Block before = last_block_before(address, kPageSize + kJustPast);
  return before.is_known() && address < round_up(before.end() + kJustPast, kPageSize) + kJustPast ? before
                                                                                                  : Block{};
}

bool is_out_of_room_to_withhold(const Block& block) {
  return withheld_bytes.fetch_add(guarded_span(block.size)) > kMostWithheldBytes;
}

void expect_damage(const Block& block, uintptr_t from, uintptr_t to) {
  constexpr uintptr_t kFurthest = uintptr_t{64} << 20;
  from = std::max(from, block.address - std::min(block.address, kFurthest));
  to = std::min(to, block.end() + kFurthest);
  // Its lists of unused blocks run through the neighbours.
  if (from < block.address || to > block.address + span_of(block.size)) backend.abandon_mimalloc();
  heap.ledger.set_flag(block.address, kDamageReported);
  // The write may end in the guard of the block before it, or in glibc's word before the next.
  heap.ledger.for_each_overlapping(
      from < block.address ? from - guarded_span(0) : block.address, to + sizeof(size_t),
      [](const Block& other) { heap.ledger.set_flag(other.address, kDamageReported); });
}

bool check_guard_at_free(const Call& call, const Block& block) {
  if (!call.can_report()) return true;
  // Only a page-aligned block can have its guard on a page that the program protected.
  const bool is_protected =
      block.address % kPageSize == 0 && may_be_protected(block) && !is_readable(block.end());
  const bool is_sound =
      is_protected || has_intact_guard(block) || !check_guard(block, trace::Moment::Free, &call).at_end;
  if (source_of(block) == Source::Next &&
      glibc_header_digest(block.address) != (block.label.qualifier & kHeaderDigestMask)) {
    report_changed_header(call, block);
    return false;
  }
  return is_sound || is_out_of_room_to_withhold(block);
}

bool report_write_after_free(const Quarantine::Entry& entry, trace::Moment moment) {
  const uintptr_t address = entry.address();
  const Block block = heap.ledger.find(address);
  const Change change = guard_change(block);
  if (block.is_freed() && !is_reported(block) && !blame_earlier_block(block, moment)) {
    heap.ledger.set_flag(address, kDamageReported);
    Evidence evidence(trace::Kind::WriteAfterFree, heap, address);
    evidence.add_block(block);
    evidence.finding.moment = moment;
    if (change.ran_through()) explain_blocks_after(block, evidence);
    if (!evidence.counted_as_repeat()) record_with_change(evidence, entry);
  }
  return moment == trace::Moment::QuarantineEnd && is_out_of_room_to_withhold(block);
}

}  // namespace whofreed
