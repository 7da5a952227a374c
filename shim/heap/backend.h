// Who really serves the heap: a private mimalloc for small blocks, and the allocator behind the shim.
#pragma once

#include <malloc.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "common/trace_format.h"
#include "shim/heap/source.h"
#include "shim/loader/private_library.h"
#include "shim/loader/symbols.h"

namespace whofreed {

// Until `choose`, it passes everything on unchanged.
class Backend {
 public:
  static constexpr size_t kLargestSmall = size_t{64} << 10;
  static constexpr size_t kLargestSmallAlignment = 128;  // mimalloc 2.0 misaligns some sizes beyond this

  // Once, under the lock.
  void choose(bool want_mimalloc);

  [[nodiscard]] trace::Heap kind() const;
  // The program's own allocator, if it has one.
  [[nodiscard]] const link_map* library() const { return library_; }

  // Whether the program defines malloc ahead of the shim, which then gets only what that passes on.
  [[nodiscard]] bool is_bypassed() const { return is_bypassed_; }

  // Whether blocks may be made longer than asked. Not with a foreign allocator, whose own functions would
  // show it.
  [[nodiscard]] bool pads() const { return pads_; }
  // Whether every block passes through the shim, so that a pointer that the ledger lacks is certainly bad.
  [[nodiscard]] bool sees_all() const { return sees_all_.load(std::memory_order_relaxed); }
  void lose_sight() { sees_all_ = false; }
  // Whether the allocator behind the shim answers malloc_usable_size for its own blocks.
  [[nodiscard]] bool can_measure() const { return can_measure_; }

  void start_thread() const;
  void end_thread(void* small_heap) const;

  // Null if mimalloc cannot serve it. `small_heap` is the thread's, made on first use.
  void* take_small(void*& small_heap, size_t size, size_t alignment) const {
    if (!uses_mimalloc()) [[unlikely]] {
      return nullptr;
    }
    if (small_heap == nullptr) [[unlikely]] {
      if ((small_heap = mi_heap_get_default_()) == nullptr) return nullptr;
    }
    if (alignment > alignof(max_align_t)) return mi_heap_malloc_aligned_(small_heap, size, alignment);
    void* block = mi_heap_malloc_(small_heap, size);
    // An unused block starts with the address of the one that mimalloc will give next. Fetching null is slow.
    if (void* next = block != nullptr ? load<void*>(address_of(block)) : nullptr) __builtin_prefetch(next, 1);
    return block;
  }

  void give_back(uintptr_t address, Source source) {
    if (source == Source::Next) return give_back_to_next(address);
    if (uses_mimalloc()) [[likely]] {
      mi_free_(pointer_to(address));
    }
  }

  // How far a block of mimalloc's could grow where it is.
  [[nodiscard]] size_t room_in_small(uintptr_t address) const {
    return uses_mimalloc() ? mi_usable_size_(pointer_to(address)) : 0;
  }

  // Whether the memory is still the heap's, though no block may be there.
  [[nodiscard]] bool holds(uintptr_t address) const;

  [[nodiscard]] uintptr_t first_break() const { return first_break_; }

  // For when mimalloc's own data may be unsound. Its blocks stay valid, but are never reused.
  void abandon_mimalloc() { uses_mimalloc_ = false; }

  Next<void*(size_t)> next_malloc{"malloc"};
  Next<void*(size_t, size_t)> next_calloc{"calloc"};
  Next<void*(void*, size_t)> next_realloc{"realloc"};
  Next<void(void*)> next_free{"free"};
  Next<void*(size_t, size_t)> next_memalign{"memalign"};
  Next<void*(size_t, size_t)> next_aligned_alloc{"aligned_alloc"};
  Next<int(void**, size_t, size_t)> next_posix_memalign{"posix_memalign"};
  Next<size_t(void*)> next_usable_size{"malloc_usable_size"};

 private:
  [[nodiscard]] bool uses_mimalloc() const { return uses_mimalloc_.load(std::memory_order_relaxed); }
  void give_back_to_next(uintptr_t address);
  bool load_mimalloc();

  std::atomic<bool> uses_mimalloc_{};
  std::atomic<bool> sees_all_{};
  bool pads_ = false;
  bool is_bypassed_ = false;
  bool can_measure_ = false;
  void* (*mi_heap_malloc_)(void*, size_t) = nullptr;
  void (*mi_free_)(void*) = nullptr;
  void* (*mi_heap_malloc_aligned_)(void*, size_t, size_t) = nullptr;
  size_t (*mi_usable_size_)(void*) = nullptr;
  void* (*mi_heap_get_default_)() = nullptr;
  void (*mi_thread_done_)() = nullptr;
  bool (*mi_is_in_heap_region_)(const void*) = nullptr;
  uintptr_t first_break_ = 0;
  const link_map* library_ = nullptr;
  PrivateLibrary mimalloc_;
};

extern Backend backend;

}  // namespace whofreed
