#include "shim/stacks/sites.h"

namespace whofreed {

constinit SiteTable sites;

uint32_t SiteTable::reserve(size_t bytes) {
  const size_t units = round_up(bytes, kUnit) / kUnit;
  size_t id = std::max<size_t>(used_units_, 1);
  if (id % kSegmentUnits + units > kSegmentUnits) id = round_up(id, kSegmentUnits);
  if (id < kMaxUnits && segments_[id / kSegmentUnits] == nullptr) {
    segments_[id / kSegmentUnits] = permanent<std::byte>(kSegmentUnits * kUnit);
  }
  if (id >= kMaxUnits || segments_[id / kSegmentUnits] == nullptr) {
    ran_out_ = true;
    return 0;
  }
  used_units_ = id + units;
  return static_cast<uint32_t>(id);
}

uint32_t SiteTable::add_piece(const Piece& piece) {
  const SiteHash hash = SiteHash::of(nullptr, piece);
  if (const uint64_t known = pieces_by_hash_.find(hash.key())) return static_cast<uint32_t>(known);
  const uint32_t id = reserve(sizeof piece);
  if (id == 0) return 0;
  *static_cast<Piece*>(at(id)) = piece;
  pieces_by_hash_.store(hash.key(), id);
  return id;
}

SiteId SiteTable::start_site(const Function& function, size_t count) {
  const size_t piece_count = round_up(count, Piece().size()) / Piece().size();
  const SiteId id = reserve(offsetof(Site, first_piece) + piece_count * sizeof(uint32_t));
  if (id != 0) {
    site(id).function = &function;
    site(id).frame_count = static_cast<uint16_t>(count);
  }
  return id;
}

std::span<trace::Frame> SiteTable::frames(SiteId id, std::span<trace::Frame, kMaxDepth> into) const {
  const size_t count = id != 0 ? site(id).frame_count : 0;
  for (size_t position = 0; position < count; ++position) {
    const auto& piece = *static_cast<const Piece*>(at(site(id).pieces()[position / Piece().size()]));
    into[position] = piece[position % piece.size()];
  }
  return into.first(count);
}

}  // namespace whofreed
