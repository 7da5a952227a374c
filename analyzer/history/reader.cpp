#include "analyzer/history/reader.h"

#include <algorithm>
#include <utility>

#include "analyzer/trace/ownership.h"

namespace whofreed::report {

HistoryReader::HistoryReader(const Process& process, std::optional<uint64_t> only_address)
    : process_(process),
      only_address_(only_address),
      file_(process),
      progress_("reading the history", file_.chunks().size()),
      span_{.from = process.record.started_at, .to = process.record.ended_at} {
  span_.has_gaps = (process.record.gaps & trace::kHistoryCut) != 0 || has_lower_bound_counters(process);
  const auto& chunks = file_.chunks();
  for (uint32_t first = 0, end = 0; first < chunks.size(); first = end) {
    for (end = first + 1; end < chunks.size() && chunks[end].header.writer == chunks[first].header.writer;
         ++end) {
      // Under a limit, a chunk may outlast later ones.
      if (file_.is_limited() && chunks[end].header.sequence != chunks[end - 1].header.sequence + 1)
        first = end;
    }
    add_stream(first, end);
  }
  span_.to = std::max(span_.to, span_.from);
  std::sort(waiting_.begin(), waiting_.end(), [](Waiting a, Waiting b) { return a.time < b.time; });
  if (!file_.problem().empty()) note_missing(file_.problem());
  // A file that was cut between two chunks shows it only by this.
  const Ownership counted = ownership_of(process);
  if (!file_.is_limited() && !span_.has_gaps && process.header.buffered == 0 &&
      file_.event_count() < counted.allocations + counted.frees)
    note_missing("was cut off, so events are missing");
}

void HistoryReader::add_stream(uint32_t first_chunk, uint32_t end_chunk) {
  Stream& stream = streams_.emplace_back(allocators_, file_.epoch());
  stream.next_chunk = first_chunk;
  stream.end_chunk = end_chunk;
  if (advance(stream)) waiting_.push_back({stream.event.time, &stream});
  span_.to = std::max(span_.to, file_.last_time(end_chunk - 1));
}

void HistoryReader::note_missing(std::string_view problem) {
  span_.has_gaps = true;
  if (problem_.empty()) problem_ = problem;
}

void HistoryReader::enter_chunk(Stream& stream) {
  progress_.step();
  const uint32_t index = stream.next_chunk++;
  const HistoryFile::Chunk& chunk = file_.chunks()[index];
  std::optional<std::string> records = file_.records(chunk);
  if (!records) return;
  if (records->size() < chunk.header.bytes()) note_missing("was cut off, so events are missing");
  const Balances stated = stream.decoder.begin(index, std::move(*records));
  // They differ from the sum of the events only after missing ones.
  for (size_t allocator = 0; allocator < stated.size(); ++allocator)
    totals_[allocator] += stated[allocator] - stream.balances[allocator];
  stream.balances = stated;
  if (chunk.header.sequence != stream.next_sequence) {
    if (file_.is_limited()) {
      span_.from = std::max(span_.from, stream.decoder.time());
      span_.is_trimmed = true;
    } else if (!span_.has_gaps) {
      note_missing("is damaged, so events are missing");
    }
  }
  stream.next_sequence = chunk.header.sequence + 1;
  stream.events_left = chunk.header.events();
  stream.is_in_chunk = true;
}

bool HistoryReader::advance(Stream& stream) {
  for (;;) {
    try {
      if (stream.is_in_chunk && stream.decoder.next(stream.event)) [[likely]] {
        --stream.events_left;
        if (only_address_ && !stream.event.holds(*only_address_)) continue;
        stream.balances[stream.event.allocator] += stream.event.growth();
        return true;
      }
      if (std::exchange(stream.is_in_chunk, false) && stream.events_left != 0) throw DamagedChunk();
      if (stream.next_chunk == stream.end_chunk) return false;
      enter_chunk(stream);
    } catch (const DamagedChunk&) {
      stream.is_in_chunk = false;
      note_missing("is damaged, so events are missing");
    }
  }
}

void HistoryReader::sink_first() {
  for (size_t parent = 0, child = 1; child < waiting_.size(); parent = child, child = 2 * child + 1) {
    if (child + 1 < waiting_.size() && waiting_[child + 1].time < waiting_[child].time) ++child;
    if (waiting_[parent].time <= waiting_[child].time) return;
    std::swap(waiting_[parent], waiting_[child]);
  }
}

bool HistoryReader::next(BlockEvent& event) {
  while (!waiting_.empty()) {
    Stream& stream = *waiting_.front().stream;
    event = stream.event;
    totals_[event.allocator] += event.growth();
    if (advance(stream)) {
      waiting_.front().time = stream.event.time;
    } else {
      waiting_.front() = waiting_.back();
      waiting_.pop_back();
    }
    sink_first();
    // Before that, the events of some writer are gone.
    if (!span_.is_trimmed || event.time >= span_.from) return true;
  }
  return false;
}

std::string HistoryReader::problem() const {
  return problem_.empty() ? "" : history_name(process_) + ' ' + problem_;
}

}  // namespace whofreed::report
