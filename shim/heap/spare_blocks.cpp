#include "shim/heap/spare_blocks.h"

#include <algorithm>

namespace whofreed {
namespace {

constexpr size_t kMostBytesInDepot = size_t{512} << 10;

}  // namespace

constinit decltype(SpareBlocks::depots) SpareBlocks::depots{};

size_t SpareBlocks::Depot::room_for(size_t span) { return kMostBytesInDepot / span / kBatchSize; }

bool SpareBlocks::Depot::put(Batch& full, size_t span) {
  const size_t room = room_for(span);
  if (count_.load(std::memory_order_relaxed) == room || is_busy_.exchange(true, std::memory_order_acquire))
    return false;
  if (batches_ == nullptr) batches_ = permanent<Batch>(room);
  const size_t count = count_.load(std::memory_order_relaxed);
  if (batches_ != nullptr && count < room) {
    batches_[(oldest_ + count) % room] = full;
    full.count = 0;
    count_.store(count + 1, std::memory_order_relaxed);
  }
  is_busy_.store(false, std::memory_order_release);
  return full.count == 0;
}

[[gnu::target("prfchw")]] bool SpareBlocks::Depot::get(Batch& empty, size_t span) {
  if (is_busy_.exchange(true, std::memory_order_acquire)) return false;
  if (const size_t count = count_.load(std::memory_order_relaxed); count != 0) {
    const Batch& oldest = batches_[oldest_];
    std::reverse_copy(oldest.addresses.begin(), oldest.addresses.end(), empty.addresses.begin());
    empty.count = oldest.count;
    oldest_ = (oldest_ + 1) % room_for(span);
    count_.store(count - 1, std::memory_order_relaxed);
  }
  is_busy_.store(false, std::memory_order_release);
  // They are in the cache of the thread that freed them.
  for (size_t index = empty.count; index-- > 0;) {
    __builtin_prefetch(pointer_to(empty.addresses[index]), 1);
    __builtin_prefetch(pointer_to(empty.addresses[index] + span - 1), 1);
  }
  return empty.count != 0;
}

}  // namespace whofreed
