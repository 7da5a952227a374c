#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "shim/base/word_map.h"

namespace whofreed {

// One pool object. It knows where its blocks are, so that a reset need not search the whole ledger.
class Instance {
 public:
  static constexpr uintptr_t kStretch = 1024;

  // Locks only when `block` starts outside the stretch of the one before.
  void note_block(uintptr_t block) {
    if (round_down(block, kStretch) + 1 != last_.load(std::memory_order_relaxed) && !is_anywhere_)
      add_stretch(block);
  }

  // Whether it has too many stretches to list.
  [[nodiscard]] bool is_anywhere() const { return is_anywhere_; }

  // Gives the start of a stretch and forgets it; false when there is none left.
  bool take_stretch(uintptr_t& start);

  std::atomic<bool> has_allocated;
  uint32_t id;  // 0 for the calls that name no instance

 private:
  void add_stretch(uintptr_t block);

  std::atomic<bool> is_anywhere_;
  std::atomic<uintptr_t> last_;  // plus 1, so that 0 is none
  uintptr_t* stretches_;
  uint32_t count_;
  uint32_t capacity_;
};

// Valid when zeroed.
class Instances {
 public:
  // Locks only for a new one.
  Instance& at(uintptr_t address) {
    if (address == 0) return unnamed_;
    const uint64_t known = by_address_.find(address);
    return known != 0 ? *pointer_to<Instance>(known) : add(address);
  }

  [[nodiscard]] uintptr_t address_of_id(uint32_t id) const;

 private:
  Instance& add(uintptr_t address);

  WordMap by_address_;
  WordMap address_by_id_;
  Instance unnamed_{};
};

}  // namespace whofreed
