// A site is a watched function with the stack that called it. Each is stored once and known by a small id.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "common/options.h"
#include "common/trace_format.h"
#include "shim/base/hash.h"

#include "shim/stacks/site_index.h"

namespace whofreed {

// A watched function, known by the address of its one instance.
struct Function {
  const char* name;
  const char* frees_from = nullptr;  // for a pool's free or realloc: its allocator's name, by address
  bool is_reset = false;             // of a device or a context
};

// Sites are told apart by a 64-bit hash: the sum of each frame's token times kBase to the power of its
// position. So the sum over a run of frames can be reused at another position, by one multiplication.
class SiteHash {
 public:
  static constexpr uint64_t kBase = 0xd1342543de82ef95;  // odd, so that it has an inverse

  SiteHash(const Function* function, uint64_t sum)
      : key_(fold_product(address_of(function) * kGoldenRatio + sum, kBase)) {}

  static uint64_t sum_of(std::span<const trace::Frame> frames) {
    uint64_t sum = 0;
    for (size_t position = frames.size(); position-- > 0;) sum = sum * kBase + token(frames[position]);
    return sum;
  }

  static uint64_t token(trace::Frame frame) { return fold_product(frame.bits, kGoldenRatio); }

  [[nodiscard]] uint64_t key() const { return key_; }

 private:
  uint64_t key_;
};

// Valid when zeroed. Only `add` locks.
class SiteTable {
 public:
  // Stacks are cut into pieces of a few frames, and a piece that was seen lately is shared. Remembering them
  // all would save little memory and cost a cache miss each.
  static constexpr size_t kPieceFrames = 6;
  using PieceSums = std::array<uint64_t, kMaxDepth / kPieceFrames + 1>;

  [[nodiscard]] SiteId find(SiteHash hash) const { return by_hash_.find(hash.key()); }

  void prefetch(SiteHash hash) const { by_hash_.prefetch(hash.key()); }

  // Gives 0 once there is no memory. `frames` is innermost first.
  SiteId add(const Function& function, std::span<const trace::Frame> frames);
  // For a caller that has the hash, and SiteHash's sum of each piece.
  SiteId add(SiteHash hash, const Function& function, std::span<const trace::Frame> frames,
             const PieceSums& sums);

  // `watcher` is told of each later site before anybody can find it, under the lock.
  using Watcher = void (*)(SiteId id, const Function& function, std::span<const trace::Frame> frames);
  void watch_new_sites(Watcher watcher) { watcher_ = watcher; }
  [[nodiscard]] bool has_watcher() const { return watcher_ != nullptr; }

  // Null for site 0.
  [[nodiscard]] const Function* function(SiteId id) const { return id != 0 ? site(id).function : nullptr; }

  // Gives the part of `into` that it filled.
  [[nodiscard]] std::span<trace::Frame> frames(SiteId id, std::span<trace::Frame> into) const;

  // The same for all sites with the same few innermost frames.
  [[nodiscard]] uint32_t neighbourhood(SiteId id) const;

  // Racing threads may lose a count. It stops at its limit, so a busy site's line is only ever read.
  void count_owner_frees(SiteId id, uint16_t frees) {
    if (id == 0) return;
    std::atomic<uint16_t>& count = site(id).owner_frees;
    const uint16_t before = count.load(std::memory_order_relaxed);
    if (before < trace::Finding::kOwnerFreesLimit) count.store(before + frees, std::memory_order_relaxed);
  }
  [[nodiscard]] uint64_t owner_frees(SiteId id) const {
    return std::min<uint64_t>(id != 0 ? site(id).owner_frees.load(std::memory_order_relaxed) : 0,
                              trace::Finding::kOwnerFreesLimit);
  }

  [[nodiscard]] bool ran_out() const { return ran_out_; }

 private:
  friend class LegendWriter;

  static constexpr int kKnownPieceBits = 15;

  struct KnownPiece {
    uint64_t key;
    uint32_t id;
  };

  // Followed by the ids of its other pieces.
  struct Site {
    const Function* function;
    uint32_t high_hash_bits;
    std::atomic<uint16_t> owner_frees;
    uint16_t frame_count;
    uint32_t first_piece;

    uint32_t* pieces() { return pointer_to<uint32_t>(address_of(this) + offsetof(Site, first_piece)); }
  };

  static constexpr size_t kUnit = 8;  // an id counts these from the start of the first segment
  static constexpr size_t kSegmentUnits = size_t{1} << 14;
  static constexpr size_t kMaxUnits = size_t{1} << (kSiteIdBits - 1);

  [[nodiscard]] void* at(uint32_t id) const {
    return segments_[id / kSegmentUnits] + id % kSegmentUnits * kUnit;
  }
  [[nodiscard]] Site& site(SiteId id) const { return *static_cast<Site*>(at(id)); }
  uint32_t reserve(size_t bytes);
  KnownPiece& place_of_piece(uint64_t key) { return known_pieces_[key >> (64 - kKnownPieceBits)]; }
  uint32_t add_piece(uint64_t key, std::span<const trace::Frame> frames);

  SiteIndex by_hash_;
  Watcher watcher_ = nullptr;
  alignas(64) size_t used_units_ = 0;
  bool ran_out_ = false;
  std::array<KnownPiece, size_t{1} << kKnownPieceBits> known_pieces_{};
  alignas(64) std::array<std::byte*, kMaxUnits / kSegmentUnits> segments_{};
};

extern SiteTable sites;

}  // namespace whofreed
