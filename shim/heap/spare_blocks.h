#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "shim/base/memory.h"

namespace whofreed {

// A few of mimalloc's blocks that have just left one thread's quarantine, by span. Checking a block brought
// it into the cache, so it is the cheapest to hand out next; mimalloc would let it go cold first. Valid when
// zeroed.
//
// A thread that frees what others allocate passes whole batches back through a depot. mimalloc would take a
// locked instruction for each block, and their owner a cache miss to find the next.
class SpareBlocks {
 public:
  static constexpr size_t kSpanLimit = 512;

  // For a thread that frees many blocks of others.
  void pass_on(bool is_wanted) { passes_on_ = is_wanted; }

  [[nodiscard]] bool passes_on() const { return passes_on_; }

  // False if there is no room. For this and the next, `span` is below kSpanLimit.
  [[gnu::always_inline]] bool keep(uintptr_t address, size_t span) {
    Batch& batch = by_span_[span / kSpanStep];
    if (batch.count == batch.addresses.size() && !(passes_on_ && depots[span / kSpanStep].put(batch, span)))
      return false;
    batch.addresses[batch.count++] = address;
    return true;
  }

  // 0 if there is none.
  [[gnu::always_inline]] uintptr_t take(size_t span) {
    Batch& batch = by_span_[span / kSpanStep];
    if (batch.count == 0 &&
        (depots[span / kSpanStep].is_empty() || !depots[span / kSpanStep].get(batch, span)))
      return 0;
    return batch.addresses[--batch.count];
  }

 private:
  static constexpr size_t kSpanStep = 16;
  static constexpr size_t kBatchSize = 63;

  struct Batch {
    size_t count;
    std::array<uintptr_t, kBatchSize> addresses;
  };

  // Blocks come out in the order that they went in, so neighbours stay together and the processor fetches
  // them ahead. Nobody waits for it: a thread that finds it busy goes to mimalloc.
  class alignas(64) Depot {
   public:
    [[nodiscard]] bool is_empty() const { return count_.load(std::memory_order_relaxed) == 0; }
    bool put(Batch& full, size_t span);
    bool get(Batch& empty, size_t span);

   private:
    static size_t room_for(size_t span);

    std::atomic<size_t> count_;
    std::atomic<bool> is_busy_;
    Batch* batches_ = nullptr;  // a ring
    size_t oldest_ = 0;
  };

  static std::array<Depot, kSpanLimit / kSpanStep> depots;

  bool passes_on_ = false;
  std::array<Batch, kSpanLimit / kSpanStep> by_span_{};
};

}  // namespace whofreed
