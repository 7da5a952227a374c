#pragma once

#include <array>
#include <span>

#include "common/history_format.h"
#include "shim/history/stack_encoder.h"
#include "shim/ledger/block.h"

namespace whofreed::history {

struct Event {
  const AllocatorKind* allocator;
  BlockChange change;
  Actor actor;
  uint64_t time;
  uintptr_t address;
  size_t size;
};

// By the number of an allocator: the bytes that began a life, less those that ended one.
using Balances = std::array<uint64_t, kMaxAllocators>;

// Turns one writer's events into records, each as its difference from what the events before it lead one to
// expect. Valid when zeroed.
class Encoder {
 public:
  // The first records of a chunk, which has room for them.
  void begin(uint64_t time, Output& out);

  // For when the last records were left half written. Needs no room.
  void distrust() { needs_restart_ = true; }

  // False if the event would not fit before `end`. Then what was written is to be dropped, and a chunk begun.
  bool put(const Event& event, Output& out, uintptr_t end);

  Balances& balances() { return balances_; }

 private:
  static constexpr size_t kLongestEvent = 64;  // with a Restart and a Thread before it
  static constexpr int kIndexBits = 16;
  static constexpr int kRecentIndexBits = 10;

  struct Action {
    const AllocatorKind* allocator;
    const Function* function;
    BlockChange change;
    uint8_t allocator_number;
  };

  struct Site {
    SiteId id;
    uint16_t action;
    uint16_t successor;  // the site of the event that came after its last
    uintptr_t address;
    size_t size;
  };

  struct Recent {
    uintptr_t address;
    size_t size;
  };

  void restart(uint64_t time, Output& out);
  [[nodiscard]] bool is_site_of(uint32_t index, const Event& event) const;
  uint16_t define_action(const Event& event, Output& out);
  bool define_site(const Event& event, Output& out, uintptr_t end);
  AddressForm put_address(uintptr_t address, const Site& site, size_t& expected_size, Output& out);
  void put_event(const Event& event, uint32_t index, Output& out);

  bool needs_restart_;
  uint64_t time_;
  ThreadId thread_;
  uint32_t last_site_;
  uint32_t expected_site_;
  uint32_t site_count_;
  uint32_t action_count_;
  uint32_t event_count_;
  Balances balances_;
  std::array<Recent, kRecentEvents> recent_;
  std::array<Action, kMaxActions> actions_;
  std::array<trace::Frame, kMaxDepth> frames_;
  // These two hold only guesses, so a restart leaves them.
  std::array<uint8_t, 1U << kRecentIndexBits> recent_by_address_;
  std::array<uint16_t, 1U << kIndexBits> site_by_id_;
  StackEncoder stacks_;
  std::array<Site, kMaxSites> sites_;
};

}  // namespace whofreed::history
