#pragma once

#include <atomic>
#include <cstdint>

#include "shim/ledger/block.h"

namespace whofreed {

// One block in the ledger. A small block needs only the first two words.
//
//   status: state 2 | flags 3 | low address bits 5 | live: label 48, or freed: actor 54
//   origin: size of a small block 10 | actor 54
//
// All that changes at a free is in `status`, so one compare-and-swap both decides a race and names the
// winner.
struct Slot {
  std::atomic<uint64_t> status;
  std::atomic<uint64_t> origin;
  std::atomic<uint64_t> address;
  std::atomic<uint64_t> size;

  static constexpr size_t kSmallBytes = 16;
  static constexpr size_t kLargeBytes = 32;
  static constexpr int kFlagsShift = 2;
  static constexpr int kAddressShift = 5;
  static constexpr int kPayloadShift = 10;
  static constexpr uint64_t kStateMask = 3;
  static constexpr uint64_t kFlagsMask = 7;
  static constexpr uint64_t kAddressMask = 31;
  static constexpr uint64_t kHeadMask = (uint64_t{1} << kPayloadShift) - 1;
  static_assert(kPayloadShift + kSiteIdBits + kThreadIdBits == 64);

  static Block::State state_in(uint64_t status) { return static_cast<Block::State>(status & kStateMask); }
  static uintptr_t low_address_in(uint64_t status) { return status >> kAddressShift & kAddressMask; }

  static uint64_t payload(Actor actor) {
    return (uint64_t{actor.thread} << kSiteIdBits | actor.site) << kPayloadShift;
  }
  static uint64_t payload(Label label) {
    return (uint64_t{label.qualifier} << 16 | uint64_t{label.source} << 8 | label.family) << kPayloadShift;
  }

  static Actor actor_in(uint64_t word) {
    return {static_cast<SiteId>(word >> kPayloadShift & ((1U << kSiteIdBits) - 1)),
            static_cast<ThreadId>(word >> (kPayloadShift + kSiteIdBits))};
  }
  static Label label_in(uint64_t status) {
    const uint64_t bits = status >> kPayloadShift;
    return {static_cast<uint8_t>(bits), static_cast<uint8_t>(bits >> 8), static_cast<uint32_t>(bits >> 16)};
  }

  static uint64_t live_status(uintptr_t address, Label label) {
    return payload(label) | (address & kAddressMask) << kAddressShift |
           static_cast<uint64_t>(Block::State::Live);
  }
  static uint64_t freed_status(uint64_t live, Actor actor) {
    return payload(actor) | (live & kHeadMask & ~kStateMask) | static_cast<uint64_t>(Block::State::Freed);
  }

  // `seen` is a value of `status`, loaded with acquire.
  [[nodiscard]] Block read(uint64_t seen, uintptr_t start, bool is_small) const {
    const uint64_t from = origin.load(std::memory_order_relaxed);
    Block block{.address = start,
                .size = is_small ? from & kHeadMask : size.load(std::memory_order_relaxed),
                .state = state_in(seen),
                .flags = static_cast<uint8_t>(seen >> kFlagsShift & kFlagsMask),
                .allocated = actor_in(from)};
    if (block.is_live()) {
      block.label = label_in(seen);
    } else {
      block.freed = actor_in(seen);
    }
    return block;
  }
};

}  // namespace whofreed
