#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "common/pools/description.h"
#include "shim/base/word_map.h"
#include "shim/ledger/remarks.h"
#include "shim/pools/instance.h"
#include "shim/tracking/allocator.h"

namespace whofreed {

// On a pool's freed block: the chunk that it was cut from is gone too.
inline constexpr BlockFlag kChunkEnded = kOwnMeaning;

// One kind of pool, with all its instances. Never destroyed.
struct Pool {
  // An instance may be cut from a block of another. Its blocks then go one level deeper, as no two in a
  // ledger overlap.
  static constexpr size_t kLevels = 3;

  struct Traits {
    bool has_handles = false;  // its blocks are numbers, not memory
    bool has_zero_handle = false;
    bool passes_foreign = false;  // its free accepts pointers that it never handed out
    pools::Inlining inlining{};   // as the description says
    bool is_heap = false;         // a module's own malloc or operators, which nobody described
    bool can_reset = false;
  };

  [[nodiscard]] std::span<Allocator> levels() {
    return std::span(all_levels).first(deepest.load(std::memory_order_acquire) + 1);
  }

  // Whether nothing so far shows that an allocation has gone unseen. See also sight.h.
  [[nodiscard]] bool sees_all() const {
    return traits.inlining != pools::Inlining::Some && !misses_allocations && unhooked_allocs == 0;
  }

  // Handles may be neighbouring numbers whatever their sizes, so the ledger has them without.
  [[nodiscard]] size_t size_of(const Block& block) const {
    return traits.has_handles ? remarks.find(block.address) : block.size;
  }
  [[nodiscard]] Block with_size(Block block) const {
    block.size = size_of(block);
    return block;
  }

  const char* name;
  Traits traits;
  std::atomic<size_t> deepest;
  std::atomic<int> unhooked_allocs;  // described, and not found so far
  std::atomic<bool> misses_allocations;
  std::atomic<bool>
      has_private_alloc;  // which the compiler was free to inline, unlike one that a library exports
  std::atomic<bool> has_hooked_alloc;
  std::atomic<bool> has_hooked_free;
  std::atomic<bool> has_allocated;
  std::atomic<bool> has_freed;
  std::atomic<bool> hands_out_chunks;  // some block was all of a block of another allocator
  // Its new[] and delete[] are both hooked, and neither calls the plain form.
  std::atomic<bool> tells_arrays_apart;
  std::atomic<bool> forwards_arrays;
  Instances instances;
  std::array<Allocator, kLevels> all_levels;
  Ledger earlier_lives;  // the freed block that each address held before its latest one
  Remarks remarks;  // one number for a block: a handle's size, or for is_heap a freed block's fingerprint
  Ledger shared_addresses;  // where an empty block and the one after it both started
  Pool* next;
};

// The pool of this name, made if it is new. Null if there is no memory. Needs the lock.
Pool* pool_named(std::string_view name, const Pool::Traits& traits);

const std::atomic<Pool*>& pool_list();
inline Pool* first_pool() { return pool_list(); }

}  // namespace whofreed
