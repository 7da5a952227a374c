#include "shim/history/writer.h"

#include <utility>

#include "shim/base/lock.h"
#include "shim/record/process_record.h"

namespace whofreed::history {

// Last, so that a kill or a reader never finds half a record.
[[gnu::always_inline]] inline void Writer::commit(Output out, uint32_t events) {
  next_ = out.next;
  events_ = events;
  const auto bytes = static_cast<uint32_t>(out.next - address_of(chunk_ + 1));
  std::atomic_ref(chunk_->filled).store(ChunkHeader::fill(bytes, events), std::memory_order_release);
}

void Writer::put(const Event& event) {
  Output out{next_};
  if (!encoder_.put(event, out, end_)) [[unlikely]] {
    aside([&] { turn_chunk(event.time); });
    out = {next_};
    if (!encoder_.put(event, out, end_)) return note_gap(trace::kHistoryCut);
  }
  commit(out, events_ + 1);
}

void Writer::begin(uint32_t id, const Balances& balances, uint64_t time) {
  id_ = id;
  encoder_.balances() = balances;
  turn_chunk(time);
}

void Writer::save(const OpenFile& file) {
  const ChunkHeader header{.length = length_,
                           .writer = id_,
                           .sequence = chunk_->sequence,
                           .filled = std::atomic_ref(chunk_->filled).load(std::memory_order_acquire)};
  if (offset_ == 0) offset_ = file.take_room(length_);
  const auto write_header = [&](const ChunkHeader& given) {
    return file.write(offset_, std::as_bytes(std::span(&given, 1)));
  };
  const std::span records(reinterpret_cast<const std::byte*>(chunk_ + 1), header.bytes());
  // The room may hold an earlier chunk, whose header must not be seen with these records.
  if (offset_ != 0 && (saved_ != 0 || write_header({.length = length_})) &&
      file.write(offset_ + sizeof header + saved_, records.subspan(saved_)) && write_header(header)) {
    saved_ = header.bytes();
  } else {
    note_gap(trace::kHistoryCut);
  }
}

void Writer::flush() {
  if (chunk_ == nullptr || is_mapped_) return;
  if (static_cast<uint32_t>(std::atomic_ref(chunk_->filled).load()) != saved_) save(OpenFile());
}

void Writer::turn_chunk(uint64_t time) {
  const OpenFile file;
  if (chunk_ != nullptr) {
    if (!is_mapped_) save(file);
    // A child that is forked meanwhile must not unmap it again.
    void* finished = std::exchange(chunk_, nullptr);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    unmap_pages(finished, length_);
  }
  if (offset_ != 0) give_up_room(offset_);
  length_ = chunk_length(written_);
  written_ += length_;
  offset_ = file.take_room(length_);
  // A file that could not be opened may be, by the time that the chunk is full.
  if (offset_ == 0 && file.is_open()) note_gap(trace::kHistoryCut);
  void* pages = file.map(offset_, length_);
  is_mapped_ = pages != nullptr;
  chunk_ = static_cast<ChunkHeader*>(is_mapped_ ? pages : map_pages(length_));
  next_ = end_ = saved_ = 0;
  const uint64_t sequence = sequence_++;
  if (chunk_ == nullptr) return;
  std::atomic_ref(chunk_->filled).store(0);
  *chunk_ = {.length = length_, .writer = id_, .sequence = sequence};
  end_ = address_of(chunk_) + length_ - Output::kSlack;
  Output out{address_of(chunk_ + 1)};
  encoder_.begin(time, out);
  commit(out, 0);
}

void Writer::inherit(Balances& sums) {
  if (chunk_ != nullptr) unmap_pages(chunk_, length_);
  for (size_t number = 0; number < sums.size(); ++number) sums[number] += encoder_.balances()[number];
}

}  // namespace whofreed::history
