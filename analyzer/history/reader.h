#pragma once

#include <deque>

#include "analyzer/history/file.h"
#include "analyzer/progress.h"

namespace whofreed::report {

// How much of a process's life its history tells. Times are nanoseconds since the epoch.
struct HistorySpan {
  uint64_t from = 0;
  uint64_t to = 0;
  bool is_trimmed = false;  // by --history-limit
  bool has_gaps = false;    // events are missing within it
};

// One process's events in the order of their times. It holds one chunk for each writer, however long the
// history is.
class HistoryReader {
 public:
  // Throws as HistoryFile does. With an `only_address` it gives just the events of the blocks that hold that,
  // and so saves putting the others in order, but knows no live bytes.
  explicit HistoryReader(const Process& process, std::optional<uint64_t> only_address = {});
  HistoryReader(const HistoryReader&) = delete;
  HistoryReader& operator=(const HistoryReader&) = delete;

  // False at the end.
  bool next(BlockEvent& event);

  // After the latest event.
  [[nodiscard]] uint64_t live_bytes(size_t allocator) const {
    return static_cast<int64_t>(totals_[allocator]) < 0 ? 0 : totals_[allocator];
  }

  // Grows as it reads.
  [[nodiscard]] const AllocatorNames& allocators() const { return allocators_; }
  [[nodiscard]] const HistoryFile& file() const { return file_; }
  // Its times are known from the start.
  [[nodiscard]] const HistorySpan& span() const { return span_; }
  // At the end: empty, or a sentence.
  [[nodiscard]] std::string problem() const;

 private:
  struct Stream {
    Stream(AllocatorNames& allocators, uint64_t epoch) : decoder(allocators, epoch) {}

    ChunkDecoder decoder;
    uint32_t next_chunk = 0;
    uint32_t end_chunk = 0;
    uint64_t next_sequence = 0;
    uint32_t events_left = 0;  // by the header of its chunk
    bool is_in_chunk = false;
    BlockEvent event;
    Balances balances{};
  };
  struct Waiting {
    uint64_t time;
    Stream* stream;
  };

  void add_stream(uint32_t first_chunk, uint32_t end_chunk);
  void enter_chunk(Stream& stream);
  bool advance(Stream& stream);
  void sink_first();
  void note_missing(std::string_view problem);

  const Process& process_;
  std::optional<uint64_t> only_address_;
  HistoryFile file_;
  Progress progress_;
  AllocatorNames allocators_;
  std::deque<Stream> streams_;
  std::vector<Waiting> waiting_;  // a heap, with the earliest first
  Balances totals_{};
  HistorySpan span_;
  std::string problem_;
};

}  // namespace whofreed::report
