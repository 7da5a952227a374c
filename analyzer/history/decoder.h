#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include <algorithm>
#include "analyzer/history/input.h"
#include "analyzer/trace/model.h"
#include "common/history_format.h"

namespace whofreed::report {

using history::BlockChange;

// Where in a file a site is defined.
struct SitePlace {
  uint32_t chunk = 0;
  uint32_t ordinal = 0;  // among the chunk's Site records

  auto operator<=>(const SitePlace&) const = default;
};

struct BlockEvent {
  uint64_t time = 0;  // nanoseconds since the epoch
  uint64_t address = 0;
  uint64_t size = 0;
  SitePlace site;
  uint32_t thread = 0;
  uint8_t allocator = 0;  // an index into AllocatorNames
  BlockChange change{};
  bool is_handle = false;

  [[nodiscard]] bool holds(uint64_t inside) const {
    return inside >= address && inside - address < (is_handle ? 1 : std::max<uint64_t>(size, 1));
  }
  // What it adds to the live bytes, modulo 2^64.
  [[nodiscard]] uint64_t growth() const { return history::begins_life(change) ? size : 0 - size; }
};

using AllocatorNames = std::vector<std::string>;
using Balances = std::array<uint64_t, history::kMaxAllocators>;

// Turns the records of one chunk after another into events. Throws DamagedChunk.
class ChunkDecoder {
 public:
  using OnSite = std::function<void(uint32_t ordinal, std::string_view function, const RawStack& stack)>;

  // Stacks are put together only if there is an `on_site`.
  ChunkDecoder(AllocatorNames& allocators, uint64_t epoch, OnSite on_site = {})
      : allocators_(allocators), epoch_(epoch), on_site_(std::move(on_site)) {}

  // Gives the balances that the writer had before this chunk.
  Balances begin(uint32_t chunk, std::string records);

  // False at the end of the chunk.
  bool next(BlockEvent& event);

  // Of the latest record.
  [[nodiscard]] uint64_t time() const { return epoch_ + time_; }

 private:
  struct Action {
    std::string_view function;
    uint8_t allocator = 0;
    BlockChange change{};
    bool is_handle = false;
  };
  struct Extent {
    uint64_t address = 0;
    uint64_t size = 0;
  };
  struct Site {
    Extent last;
    uint32_t successor = 0;
    uint32_t action = 0;
  };

  Extent& recent(uint32_t between) { return recent_[(event_count_ - 1 - between) % history::kRecentEvents]; }
  uint8_t read_allocator();
  void restart();
  void read_action();
  void read_frames(uint32_t count);
  void read_site();
  void read_note(uint8_t tag);
  Extent read_extent(uint8_t tag, const Extent& last);

  AllocatorNames& allocators_;
  uint64_t epoch_;
  OnSite on_site_;
  RecordInput in_;
  uint32_t chunk_ = 0;
  uint32_t earlier_sites_ = 0;  // in this chunk, before its latest Restart
  uint64_t time_ = 0;
  uint32_t thread_ = 0;
  uint32_t last_site_ = 0;
  uint32_t expected_site_ = 0;
  uint32_t event_count_ = 0;
  uint32_t frame_count_ = 0;
  std::vector<Action> actions_;
  std::vector<Site> sites_;
  std::vector<trace::Frame> frames_;
  RawStack stack_;
  std::array<Extent, history::kRecentEvents> recent_{};
};

}  // namespace whofreed::report
