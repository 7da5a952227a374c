#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/stacks/sites.h"

namespace whofreed {

using ThreadId = uint32_t;  // 0 is a thread that is not known
inline constexpr int kThreadIdBits = 27;

// Who did something, and where.
struct Actor {
  SiteId site = 0;
  ThreadId thread = 0;

  bool operator==(const Actor&) const = default;
};

// What a live block's allocator wants to know at its release. The ledger gives these no meaning.
struct Label {
  uint8_t family = 0;
  uint8_t source = 0;
  uint32_t qualifier = 0;  // an alignment, a pool instance, a device

  bool operator==(const Label&) const = default;
};

enum BlockFlag : uint8_t {
  kOwnMeaning = 1U << 0,   // for each allocator to define
  kHoldsBlocks = 1U << 1,  // another allocator has cut blocks from it
  kInFlight = 1U << 2,     // a pending request uses it
};

struct AllocatorKind {
  const char* name;
  bool is_pool;
  bool has_handles;  // its blocks are numbers, not memory
  // Null, or adds what a finding should say about one of its blocks.
  void (*describe)(const AllocatorKind& allocator, trace::Finding& finding);
};

// Instances number their handles alike, so a small one is known by the two together, above all real
// addresses.
inline constexpr uintptr_t kSmallHandle = uintptr_t{1} << 47;
constexpr uintptr_t small_handle_key(uint32_t instance, uint32_t handle) {
  return kSmallHandle | (uintptr_t{instance} << 32) % kSmallHandle | handle;
}
constexpr uintptr_t handle_in(uintptr_t key) {
  return (key & kSmallHandle) != 0 ? static_cast<uint32_t>(key) : key;
}

// A copy of what the ledger held at one moment.
struct Block {
  enum class State : uint8_t { Unknown, Live, Freed };

  uintptr_t address = 0;
  size_t size = 0;
  State state = State::Unknown;
  uint8_t flags = 0;
  Label label;  // while live
  Actor allocated;
  Actor freed;  // once freed

  [[nodiscard]] bool is_known() const { return state != State::Unknown; }
  [[nodiscard]] bool is_live() const { return state == State::Live; }
  [[nodiscard]] bool is_freed() const { return state == State::Freed; }
  [[nodiscard]] uintptr_t end() const { return address + size; }
  bool operator==(const Block&) const = default;
};

}  // namespace whofreed
