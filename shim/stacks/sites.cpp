#include "shim/stacks/sites.h"

#include "shim/base/lock.h"

namespace whofreed {

constinit SiteTable sites;

namespace {

size_t count_pieces(std::span<const trace::Frame> frames) {
  return (frames.size() + SiteTable::kPieceFrames - 1) / SiteTable::kPieceFrames;
}

std::span<const trace::Frame> piece_of(std::span<const trace::Frame> frames, size_t index) {
  const std::span rest = frames.subspan(index * SiteTable::kPieceFrames);
  return rest.first(std::min(SiteTable::kPieceFrames, rest.size()));
}

}  // namespace

uint32_t SiteTable::reserve(size_t bytes) {
  const size_t units = round_up(bytes, kUnit) / kUnit;
  size_t id = std::max<size_t>(used_units_, 1);
  if (id % kSegmentUnits + units > kSegmentUnits) id = round_up(id, kSegmentUnits);
  if (id < kMaxUnits && segments_[id / kSegmentUnits] == nullptr) {
    segments_[id / kSegmentUnits] = static_cast<std::byte*>(
        id < kSegmentUnits ? map_pages(kSegmentUnits * kUnit) : map_filled_pages(kSegmentUnits * kUnit));
  }
  if (id >= kMaxUnits || segments_[id / kSegmentUnits] == nullptr) {
    ran_out_ = true;
    return 0;
  }
  used_units_ = id + units;
  return static_cast<uint32_t>(id);
}

[[gnu::always_inline]] inline uint32_t SiteTable::add_piece(uint64_t key,
                                                            std::span<const trace::Frame> frames) {
  KnownPiece& known = place_of_piece(key);
  if (known.key == key) return known.id;
  const uint32_t id = reserve(frames.size_bytes());
  if (id == 0) return 0;
  // A loop, since memcpy takes longer to start than this to finish.
  auto* stored = static_cast<volatile uint64_t*>(at(id));
  for (const trace::Frame frame : frames) *stored++ = frame.bits;
  // In this order, for a child that is forked meanwhile.
  known.key = 0;
  std::atomic_signal_fence(std::memory_order_release);
  known.id = id;
  std::atomic_signal_fence(std::memory_order_release);
  known.key = key;
  return id;
}

SiteId SiteTable::add(const Function& function, std::span<const trace::Frame> frames) {
  PieceSums sums;
  for (size_t index = 0; index < count_pieces(frames); ++index)
    sums[index] = SiteHash::sum_of(piece_of(frames, index));
  return add(SiteHash(&function, SiteHash::sum_of(frames)), function, frames, sums);
}

SiteId SiteTable::add(SiteHash hash, const Function& function, std::span<const trace::Frame> frames,
                      const PieceSums& sums) {
  const size_t piece_count = count_pieces(frames);
  // One at a time, the look-ups would each wait for memory in turn.
  for (size_t index = 0; index < piece_count; ++index) __builtin_prefetch(&place_of_piece(sums[index]), 1);
  const Lock lock;
  if (const SiteId known = find(hash)) return known;
  const SiteId id = reserve(offsetof(Site, first_piece) + piece_count * sizeof(uint32_t));
  if (id == 0) return 0;
  site(id).function = &function;
  site(id).high_hash_bits = hash.key() >> 32;
  site(id).frame_count = static_cast<uint16_t>(frames.size());
  for (size_t index = 0; index < piece_count; ++index) {
    if ((site(id).pieces()[index] = add_piece(sums[index], piece_of(frames, index))) == 0) return 0;
  }
  if (watcher_ != nullptr) watcher_(id, function, frames);
  ran_out_ |= !by_hash_.add(hash.key(), id, [&](SiteId earlier) { return site(earlier).high_hash_bits; });
  return id;
}

uint32_t SiteTable::neighbourhood(SiteId id) const {
  std::array<trace::Frame, 8> innermost;
  return SiteHash(function(id), SiteHash::sum_of(frames(id, innermost))).key() >> 32;
}

std::span<trace::Frame> SiteTable::frames(SiteId id, std::span<trace::Frame> into) const {
  const size_t count = std::min<size_t>(id != 0 ? site(id).frame_count : 0, into.size());
  for (size_t position = 0; position < count; ++position) {
    into[position] = static_cast<const trace::Frame*>(
        at(site(id).pieces()[position / kPieceFrames]))[position % kPieceFrames];
  }
  return into.first(count);
}

}  // namespace whofreed
