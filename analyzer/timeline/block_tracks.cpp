#include "analyzer/timeline/block_tracks.h"

#include <unordered_map>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/history/callers.h"
#include "analyzer/history/memory.h"

namespace whofreed::report {
namespace {

constexpr size_t kMostIntervals = 2000;
constexpr size_t kMostLargeBlocks = 200;
constexpr std::string_view kLiveBytes = "live bytes";

void write_events(ProcessTracks& tracks, const std::vector<BlockEvent>& events, const HistoryReader& reader,
                  Symbolizer& symbolizer) {
  Callers callers(tracks.process(), symbolizer);
  for (const BlockEvent& event : events) callers.want(event);
  callers.resolve(reader.file());
  std::unordered_map<const Stack*, std::string> sites;
  for (const BlockEvent& event : events) {
    const Event call = callers.of(event);
    const auto [site, is_new] = sites.try_emplace(call.stack);
    if (is_new) site->second = site_text(*call.stack);
    const std::string_view category =
        pick(event.change, {"alloc", "free", "ended-in-bulk", "ended-unseen", "kept"});
    tracks.events().instant(tracks.thread(event.thread), category,
                            call.function.empty() ? category : call.function, event.time,
                            {{"allocator", reader.allocators()[event.allocator]},
                             {"address", hex(event.address)},
                             {"size", event.size},
                             {"site", site->second}});
  }
}

void write_every_event(ProcessTracks& tracks, HistoryReader& reader, Symbolizer& symbolizer) {
  std::vector<BlockEvent> events;
  // A damaged file may hold more than its headers say.
  for (BlockEvent event; events.size() < tracks.share() && reader.next(event); events.push_back(event)) {
    tracks.events().counter(tracks.overview().pid, reader.allocators()[event.allocator], kLiveBytes,
                            event.time, reader.live_bytes(event.allocator));
  }
  write_events(tracks, events, reader, symbolizer);
}

// One slice for what a thread did within one interval.
class Bursts {
 public:
  Bursts(ProcessTracks& tracks, MemoryOverTime grid) : tracks_(tracks), grid_(std::move(grid)) {}

  void see(const BlockEvent& event) {
    if (latest_ == nullptr || event.thread != thread_) {
      thread_ = event.thread;
      const Track track = tracks_.thread(thread_);
      latest_ = &bursts_.try_emplace(track.tid, Burst{track}).first->second;
    }
    if (event.time >= latest_->interval_end) begin(*latest_, event.time);
    latest_->to = event.time;
    ++(history::begins_life(event.change) ? latest_->allocations : latest_->frees);
    latest_->growth += event.growth();
  }

  void finish() {
    for (const auto& [tid, burst] : bursts_) write(burst);
  }

 private:
  struct Burst {
    Track track;
    uint64_t interval_end = 0;
    uint64_t from = 0;
    uint64_t to = 0;
    uint64_t allocations = 0;
    uint64_t frees = 0;
    uint64_t growth = 0;
  };

  void begin(Burst& burst, uint64_t time) {
    write(burst);
    const size_t next = grid_.interval_at(time) + 1;
    burst = {burst.track, next < grid_.interval_count ? grid_.start_of(next) : UINT64_MAX, time};
  }

  void write(const Burst& burst) {
    if (burst.allocations + burst.frees == 0) return;
    tracks_.events().slice(burst.track, "thinned",
                           static_cast<int64_t>(burst.growth) >= 0 ? "allocating" : "freeing", burst.from,
                           burst.to,
                           {{"allocations", burst.allocations},
                            {"frees", burst.frees},
                            {"net bytes", static_cast<int64_t>(burst.growth)}});
  }

  ProcessTracks& tracks_;
  MemoryOverTime grid_;
  std::map<uint32_t, Burst> bursts_;  // by the tid of their track
  Burst* latest_ = nullptr;
  uint32_t thread_ = 0;
};

void write_memory(ProcessTracks& tracks, const MemoryOverTime& memory) {
  for (const AllocatorMemory& allocator : memory.allocators) {
    const std::vector<uint64_t>& bytes = allocator.live_bytes;
    for (size_t index = 0; index < bytes.size(); ++index) {
      if (index == 0 || bytes[index] != bytes[index - 1])
        tracks.events().counter(tracks.overview().pid, allocator.name, kLiveBytes, memory.start_of(index),
                                bytes[index]);
    }
  }
}

void write_thinned(ProcessTracks& tracks, HistoryReader& reader, Symbolizer& symbolizer) {
  const size_t rows =
      std::min(tracks.process().threads.size(), tracks.thread_limit()) + reader.allocators().size() + 1;
  const size_t intervals = std::clamp<size_t>(tracks.share() / 2 / rows, 1, kMostIntervals);
  const size_t large_blocks = std::clamp<size_t>(tracks.share() / 8, 1, kMostLargeBlocks);
  MemoryWatcher memory(reader, intervals);
  Bursts bursts(tracks, MemoryOverTime::spanning(reader.span().from, reader.span().to, intervals));
  std::multimap<uint64_t, BlockEvent> largest;
  uint64_t too_small = 0;
  for (BlockEvent event; reader.next(event);) {
    memory.see(event);
    bursts.see(event);
    if (event.size <= too_small || event.change != BlockChange::Alloc) continue;
    largest.emplace(event.size, event);
    if (largest.size() > large_blocks) too_small = largest.extract(largest.begin()).key();
  }
  bursts.finish();
  write_memory(tracks, memory.finish());
  std::vector<BlockEvent> events;
  events.reserve(largest.size());
  for (const auto& [size, event] : largest) events.push_back(event);
  write_events(tracks, events, reader, symbolizer);
  tracks.events().instant(tracks.overview(), "notice", "thinned", reader.span().from,
                          {{"events", reader.file().event_count()},
                           {"intervals", intervals},
                           {"largest allocations shown", events.size()}});
}

}  // namespace

bool write_block_tracks(ProcessTracks& tracks, HistoryReader& reader, Symbolizer& symbolizer) {
  if (reader.span().is_trimmed)
    tracks.events().instant(tracks.overview(), "notice", "the history begins here", reader.span().from, {});
  const bool is_thinned = reader.file().event_count() > tracks.share() / kItemsForEvent;
  is_thinned ? write_thinned(tracks, reader, symbolizer) : write_every_event(tracks, reader, symbolizer);
  return is_thinned;
}

}  // namespace whofreed::report
