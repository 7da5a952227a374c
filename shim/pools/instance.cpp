#include "shim/pools/instance.h"

#include <algorithm>

#include "shim/base/lock.h"

namespace whofreed {
namespace {

constexpr uint32_t kFewestStretches = 8;
constexpr uint32_t kMostStretches = 1U << 18;

}  // namespace

void Instance::add_stretch(uintptr_t block) {
  const Lock lock;
  if (count_ == capacity_) {
    std::sort(stretches_, stretches_ + count_);
    count_ = static_cast<uint32_t>(std::unique(stretches_, stretches_ + count_) - stretches_);
    if (count_ >= capacity_ / 2) {
      const uint32_t capacity = std::max(2 * capacity_, kFewestStretches);
      auto* larger = capacity <= kMostStretches ? permanent<uintptr_t>(capacity) : nullptr;
      is_anywhere_ = larger == nullptr;
      if (is_anywhere_) return;
      std::copy_n(stretches_, count_, larger);
      stretches_ = larger;
      capacity_ = capacity;
    }
  }
  stretches_[count_++] = round_down(block, kStretch);
  last_.store(round_down(block, kStretch) + 1, std::memory_order_relaxed);
}

bool Instance::take_stretch(uintptr_t& start) {
  const Lock lock;
  last_.store(0, std::memory_order_relaxed);
  if (count_ == 0) return false;
  start = stretches_[--count_];
  return true;
}

Instance& Instances::add(uintptr_t address) {
  const Lock lock;
  if (const uint64_t known = by_address_.find(address)) return *pointer_to<Instance>(known);
  auto* instance = permanent<Instance>();
  const auto id = static_cast<uint32_t>(address_by_id_.size() + 1);
  if (instance == nullptr || !address_by_id_.store(id, address)) return unnamed_;

  instance->id = id;
  return by_address_.store(address, address_of(instance)) ? *instance : unnamed_;
}

uintptr_t Instances::address_of_id(uint32_t id) const {
  const Lock lock;
  return id != 0 ? address_by_id_.find(id) : 0;
}

}  // namespace whofreed
