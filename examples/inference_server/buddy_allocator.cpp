// A block of order N has 2^N bytes, and begins with a header. Its buddy is the other half of the block that
// it was split from.
#include "buddy_allocator.h"

#include <cstdlib>
#include <new>
#include <stdexcept>

namespace paddle::memory::detail {
namespace {

constexpr size_t size_of(size_t order) { return size_t{1} << order; }
constexpr size_t seal_of(size_t offset, size_t order) { return ~(offset + order); }

}  // namespace

struct alignas(64) BuddyAllocator::Header {
  size_t order;
  size_t seal;
};

BuddyAllocator::BuddyAllocator()
    : arena_(static_cast<char*>(std::aligned_alloc(alignof(Header), size_of(kMaxOrder)))) {
  if (arena_ == nullptr) throw std::bad_alloc();
  make_idle(0, kMaxOrder);
}

BuddyAllocator::~BuddyAllocator() { std::free(arena_); }

void* BuddyAllocator::Alloc(size_t size) {
  if (size > size_of(kMaxOrder) - sizeof(Header)) throw std::bad_alloc();
  size_t wanted = kMinOrder;
  while (size_of(wanted) < size + sizeof(Header)) ++wanted;

  const std::lock_guard lock(mutex_);
  size_t order = wanted;
  while (idle_[order].empty()) {
    if (++order > kMaxOrder) throw std::bad_alloc();
  }
  const size_t offset = idle_[order].extract(idle_[order].begin()).value();
  Header& header = checked_header(offset);
  while (order > wanted) {
    --order;
    make_idle(offset + size_of(order), order);
  }
  header = {order, seal_of(offset, order)};
  return &header + 1;
}

void BuddyAllocator::Free(void* data) {
  if (data == nullptr) return;
  const std::lock_guard lock(mutex_);
  size_t offset = static_cast<size_t>(static_cast<char*>(data) - arena_) - sizeof(Header);
  size_t order = checked_header(offset).order;
  while (idle_[order].erase(offset ^ size_of(order)) > 0) {
    checked_header(offset ^ size_of(order));
    offset &= ~size_of(order);
    ++order;
  }
  make_idle(offset, order);
}

BuddyAllocator::Header& BuddyAllocator::checked_header(size_t offset) {
  auto& header = *reinterpret_cast<Header*>(arena_ + offset);
  if (header.seal != seal_of(offset, header.order)) throw std::runtime_error("a block's header is damaged");
  return header;
}

void BuddyAllocator::make_idle(size_t offset, size_t order) {
  new (arena_ + offset) Header{order, seal_of(offset, order)};
  idle_[order].insert(offset);
}

}  // namespace paddle::memory::detail
