// A thread takes a writer for one event, and mostly the one that it had before. So there are only as many as
// were ever needed at once, and neither a short-lived thread nor a signal handler is a special case.
#include "shim/history/history.h"

#include "shim/base/patience.h"
#include "shim/history/names.h"
#include "shim/history/writer.h"
#include "shim/record/process_record.h"
#include "shim/tracking/call.h"

namespace whofreed {
namespace {

using history::Writer;

// About two seconds.
constexpr unsigned kNapsForWriter = 10000;
constexpr int kEpochReadings = 3;

constinit std::array<Writer*, history::kMaxWriters> writers{};
constinit std::atomic<uint32_t> writer_count;
constinit std::atomic<bool> has_waited_in_vain;
constinit thread_local uint32_t usual_writer;

// What turns a steady time into the trace's. It errs low, so that no event seems to follow its own finding.
uint64_t steady_epoch() {
  uint64_t epoch = 0;
  // The thread may lose its processor between the two readings, but hardly every time.
  for (int attempt = 0; attempt < kEpochReadings; ++attempt) {
    const uint64_t wall = wall_clock();
    epoch = std::max(epoch, wall - steady_nanoseconds());
  }
  return epoch;
}

bool try_to_hold(Writer& writer) {
  uintptr_t nobody = 0;
  if (writer.holder.load(std::memory_order_relaxed) != nobody) return false;
  if (has_had_threads())
    return writer.holder.compare_exchange_strong(nobody, thread_pointer(), std::memory_order_acquire);
  writer.holder.store(thread_pointer(), std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  return true;
}

// Needs the lock and the side stack.
void add_writer(const history::Balances& balances) {
  const uint32_t id = writer_count;
  if (id >= history::writer_limit()) return;
  writers[id] = static_cast<Writer*>(map_pages(sizeof(Writer)));
  if (writers[id] == nullptr) return;
  writers[id]->begin(id, balances, steady_nanoseconds());
  writer_count = id + 1;
}

// Null if all are held and there can be no more.
Writer* hold_any_writer() {
  for (;;) {
    const uint32_t count = writer_count;
    for (uint32_t id = 0; id < count; ++id) {
      if (try_to_hold(*writers[id])) return writers[usual_writer = id];
    }
    if (count < history::writer_limit()) {
      aside([count] {
        if (writer_count == count) add_writer({});
      });
    }
    if (writer_count == count) return nullptr;
  }
}

[[gnu::noinline]] Writer* take_writer_slow() {
  Writer* writer = nullptr;
  // Their holders may be waiting for the lock, or never run again.
  const auto is_settled = [&] {
    return (writer = hold_any_writer()) != nullptr || holds_lock() || has_waited_in_vain;
  };
  if (!Patience(kNapsForWriter).wait_until(is_settled)) has_waited_in_vain = true;
  return writer;
}

Writer* take_writer() {
  const uint32_t id = usual_writer;
  const bool is_free = id < writer_count.load(std::memory_order_acquire) && try_to_hold(*writers[id]);
  return is_free ? writers[id] : take_writer_slow();
}

std::span<Writer*> all_writers() { return std::span(writers).first(writer_count); }

}  // namespace

void note_change_slow(const Call& call, const AllocatorKind& allocator, BlockChange change, uintptr_t address,
                      size_t size) {
  const Actor actor = call.actor();
  Writer* writer = take_writer();
  if (writer == nullptr) [[unlikely]] {
    return note_gap(trace::kHistoryCut);
  }
  writer->put({&allocator, change, actor, steady_nanoseconds(),
               allocator.has_handles ? handle_in(address) : address, size});
  writer->holder.store(0, std::memory_order_release);
}

void recover_history() {
  if (!keeps_history()) return;
  for (Writer* writer : all_writers()) {
    if (writer->holder != thread_pointer()) continue;
    writer->distrust();
    writer->holder = 0;
  }
}

void open_history() {
  if (!options.records_history()) return;
  // A child starts with the live blocks of its parent.
  history::Balances inherited{};
  for (Writer* writer : all_writers()) {
    writer->inherit(inherited);
    unmap_pages(writer, sizeof(Writer));
  }
  writer_count = 0;
  has_waited_in_vain = false;
  if (history::forget_cited_modules() && history::create_file(steady_epoch())) add_writer(inherited);
  if (writer_count == 0) return note_gap(trace::kHistoryCut);
  fork_page.has_history = true;
}

void hold_history() {
  if (keeps_history()) history::hold_file();
}

void flush_history() {
  if (!keeps_history()) return;
  for (Writer* writer : all_writers()) writer->flush();
}

}  // namespace whofreed
