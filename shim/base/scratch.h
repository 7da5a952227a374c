#pragma once

#include <bit>

#include "shim/base/memory.h"

namespace whofreed {

// Room for one use at a time, which grows as needed. Valid when zeroed.
class Scratch {
 public:
  // Null if there is no memory.
  std::byte* take(size_t bytes) {
    if (bytes > size_ || pages_ == nullptr) [[unlikely]] {
      if (pages_ != nullptr) unmap_pages(pages_, size_);
      size_ = std::bit_ceil(bytes | kPageSize);
      pages_ = map_pages(size_);
    }
    return static_cast<std::byte*>(pages_);
  }

 private:
  void* pages_;
  size_t size_;
};

}  // namespace whofreed
