#pragma once

#include <atomic>

#include "shim/history/encoder.h"
#include "shim/history/history_file.h"

namespace whofreed::history {

// Fills one chunk after another. On a local disk a chunk is a mapped part of the file, so an event is safe
// from SIGKILL once it is stored. Elsewhere it builds up in memory. Valid when zeroed.
class Writer {
 public:
  // For the thread that holds it.
  void put(const Event& event);
  void distrust() { encoder_.distrust(); }

  // These need the lock and the side stack.
  void begin(uint32_t id, const Balances& balances, uint64_t time);
  // Its holder may go on meanwhile.
  void flush();

  // In a forked child: lets go of the parent's chunk, and adds this writer's balances to `sums`.
  void inherit(Balances& sums);

  std::atomic<uintptr_t> holder;  // a thread pointer, or 0

 private:
  void turn_chunk(uint64_t time);
  void save(const OpenFile& file);
  void commit(Output out, uint32_t events);

  ChunkHeader* chunk_;  // null if there is no memory
  uintptr_t next_;
  uintptr_t end_;
  uint32_t events_;
  uint32_t length_;
  uint32_t id_;
  bool is_mapped_;
  uint32_t saved_;   // bytes of records
  uint64_t offset_;  // 0 while it has no room in the file
  uint64_t sequence_;
  uint64_t written_;
  Encoder encoder_;
};

}  // namespace whofreed::history
