#pragma once

#include <atomic>
#include <cstdint>

#include "common/trace_format.h"
#include "shim/ledger/block.h"

namespace whofreed {

// Cross-thread frees of one kind that a thread has not yet added to the shared counters, where each addition
// takes a locked instruction. Valid when zeroed.
class HandoffBatch {
 public:
  // Empties it, and makes it take frees like this one.
  void start(Actor allocated, SiteId freed, trace::Thread& owner, trace::Finding& finding) {
    flush();
    allocated_ = allocated;
    freed_ = freed;
    owner_ = &owner;
    finding_ = &finding;
  }

  // False if the free is of another kind.
  bool add(Actor allocated, SiteId freed, size_t size) {
    if (allocated != allocated_ || freed != freed_ || owner_ == nullptr) return false;
    const uint64_t tally = tally_.load(std::memory_order_relaxed) + (size * kMostFrees + 1);
    tally_.store(tally, std::memory_order_relaxed);
    if (tally % kMostFrees == kMostFrees - 1) flush();
    return true;
  }

  // From any thread.
  void flush() {
    if (const uint64_t tally = tally_.exchange(0); tally != 0) {
      std::atomic_ref(finding_->count).fetch_add(tally % kMostFrees, std::memory_order_relaxed);
      std::atomic_ref(owner_->freed_by_others).fetch_add(tally % kMostFrees, std::memory_order_relaxed);
      std::atomic_ref(owner_->bytes_freed_by_others).fetch_add(tally / kMostFrees, std::memory_order_relaxed);
    }
  }

  // In a forked child, whose counters are others.
  void drop() {
    tally_ = 0;
    owner_ = nullptr;
  }

 private:
  static constexpr uint64_t kMostFrees = 64;

  Actor allocated_;
  SiteId freed_ = 0;
  std::atomic<uint64_t> tally_{};  // bytes times kMostFrees, plus frees
  trace::Thread* owner_ = nullptr;
  trace::Finding* finding_ = nullptr;
};

}  // namespace whofreed
