// A buddy allocator with the entry points of PaddlePaddle's, so whofreed's built-in description finds it.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <set>

namespace paddle::memory::detail {

class BuddyAllocator {
 public:
  BuddyAllocator();
  ~BuddyAllocator();

  // Both throw if they come upon a damaged header.
  void* Alloc(size_t size);  // NOLINT(readability-identifier-naming): Paddle's name
  void Free(void* data);     // NOLINT(readability-identifier-naming): Paddle's name

 private:
  struct Header;
  static constexpr size_t kMinOrder = 7;
  static constexpr size_t kMaxOrder = 22;

  Header& checked_header(size_t offset);
  void make_idle(size_t offset, size_t order);

  std::mutex mutex_;
  char* arena_;
  std::array<std::set<size_t>, kMaxOrder + 1> idle_;  // offsets of the idle blocks, by order
};

}  // namespace paddle::memory::detail
