#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "shim/base/memory.h"

namespace whofreed {

// A growing array of plain values in the shim's own pages. What there is no memory for is dropped.
template <typename T>
class PageVector {
 public:
  PageVector() = default;
  PageVector(const PageVector&) = delete;
  PageVector& operator=(const PageVector&) = delete;
  ~PageVector() { release(); }

  [[gnu::always_inline]] void push_back(const T& value) {
    if (size_ < capacity_ || grow()) [[likely]] {
      items_[size_++] = value;
    }
  }
  T pop_back() { return items_[--size_]; }

  [[nodiscard]] T* begin() const { return items_; }
  [[nodiscard]] T* end() const { return items_ + size_; }
  [[nodiscard]] T& back() const { return items_[size_ - 1]; }
  T& operator[](size_t index) const { return items_[index]; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool has_dropped() const { return has_dropped_; }

 private:
  static size_t bytes_for(size_t capacity) { return std::bit_ceil(capacity * sizeof(T)); }

  [[gnu::noinline]] bool grow() {
    constexpr size_t kFirstCapacity = 1024;
    const size_t capacity = std::max(4 * capacity_, kFirstCapacity);
    auto* items = has_dropped_ ? nullptr : static_cast<T*>(map_dense_pages(bytes_for(capacity)));
    has_dropped_ = items == nullptr;
    if (has_dropped_) return false;
    std::copy_n(items_, size_, items);
    release();
    items_ = items;
    capacity_ = capacity;
    return true;
  }

  void release() {
    if (items_ != nullptr) unmap_pages(items_, bytes_for(capacity_));
  }

  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool has_dropped_ = false;
};

}  // namespace whofreed
