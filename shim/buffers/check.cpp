#include "shim/buffers/check.h"

#include "shim/heap/damage.h"
#include "shim/heap/heap.h"
#include "shim/pools/sight.h"
#include "shim/record/evidence.h"

namespace whofreed {
namespace {

trace::Detail detail_of(Access access) {
  if (access == Access::Read) return trace::Detail::BufferRead;
  return access == Access::Write ? trace::Detail::BufferWritten : trace::Detail::BufferPosted;
}

void report(const Accessor& accessor, const Buffer& buffer, const Found& found, bool is_error) {
  Evidence evidence(found.block.is_live() ? trace::Kind::Overflow : trace::Kind::UseAfterFree,
                    *found.allocator, buffer.start);
  Registers registers;
  if (accessor.caller != nullptr) {
    const Call call(*accessor.function, *accessor.caller);
    if (!call.can_report()) return;
    registers = Registers::of(call.caller());
    evidence.add_culprit(trace::Role::Call, accessor.function, call.actor(), registers);
  } else {
    evidence.add_cause(trace::Role::Call, accessor.earlier);
  }
  evidence.add_block(found.block);
  evidence.finding.severity = is_error ? trace::Severity::Error : trace::Severity::Note;
  evidence.finding.detail = detail_of(buffer.access);
  evidence.finding.given = buffer.end - buffer.start;
  evidence.record();
}

Verdict blame(const Accessor& accessor, Buffer buffer, const Found& found, bool is_certain) {
  // However little arrives, it lands in the wrong place.
  if (buffer.access == Access::Post && (found.block.is_freed() || buffer.start < found.block.address))
    buffer.access = Access::Write;
  const bool is_error = is_certain && buffer.access != Access::Post;
  report(accessor, buffer, found, is_error);
  if (is_error && buffer.access == Access::Write) {
    // A runtime's block may lie in one of the heap's.
    const Block damaged = found.allocator == &heap ? found.block : heap_block_under(found.block);
    if (damaged.is_known() && !found.allocator->is_pool) expect_damage(damaged, buffer.start, buffer.end);
  }
  return is_error ? Verdict::Wrong : Verdict::Noted;
}

// A pointer may be moved out of its own block, for the offsets that come with it to lead back there.
bool is_meant_for(const Buffer& buffer, const Block& block) {
  constexpr uintptr_t kNear = 64;
  if (buffer.overlaps(block) || buffer.start == block.address) return true;
  if (block.is_freed()) return false;
  Whereabouts target;
  locate(buffer.start, Space::Any, target);
  if (target.outer.allocator == nullptr) return buffer.start - block.end() < kNear;
  return !plainly_fits(buffer, target);
}

// Its owner may treat a whole chunk, or a run of blocks in it, as one buffer.
Verdict check_in_pool(const Accessor& accessor, const Buffer& buffer, const Whereabouts& place) {
  constexpr uintptr_t kNeighbourhood = 4096;
  const auto& [level, block] = place.inner;
  if (place.outer.allocator != nullptr && buffer.end == place.outer.block.end() &&
      buffer.start - place.outer.block.address < kNeighbourhood && !buffer.fits(block))
    return Verdict::Sound;
  const auto is_seen_well = [&] { return are_all_allocations_seen(*place.pool); };
  if (block.is_freed()) {
    if (!buffer.fits(block)) return Verdict::Sound;
    return blame(accessor, buffer, place.inner, !place.pool->has_private_alloc && is_seen_well());
  }
  if (buffer.fits(block) || !buffer.overlaps(block)) return Verdict::Sound;
  bool is_first = true;
  level->ledger.for_each_overlapping(block.address - kNeighbourhood, block.address,
                                     [&](const Block&) { is_first = false; });
  const bool ends_in_no_block = !level->ledger.containing(buffer.end - 1).is_live();
  return blame(accessor, buffer, place.inner, !is_first && ends_in_no_block && is_seen_well());
}

}  // namespace

uintptr_t end_of_overrun(const Found& found) {
  const Block& block = found.block;
  if (found.allocator != &heap || !block.is_live() || !backend.pads()) return 0;
  uintptr_t end = block.address + guarded_span(block.size);
  if (!is_readable(block.end()) || !is_readable(end - 1)) return 0;
  const Guard guard(block.address, block.size);
  while (end > block.end() && guard.is_intact_at(end - 1)) --end;
  return end > block.end() ? end : 0;
}

Verdict check_buffer(const Accessor& accessor, const Buffer& buffer, const Whereabouts& place) {
  const auto& [allocator, block] = place.outer;
  if (allocator != nullptr && (block.is_freed() || !buffer.fits(block)))
    return is_meant_for(buffer, block) ? blame(accessor, buffer, place.outer, place.is_certain)
                                       : Verdict::Sound;
  return place.pool != nullptr ? check_in_pool(accessor, buffer, place) : Verdict::Sound;
}

}  // namespace whofreed
