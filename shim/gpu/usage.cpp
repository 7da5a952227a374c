#include "shim/gpu/usage.h"

#include <algorithm>
#include <map>

#include "shim/record/catalog.h"
#include "shim/record/evidence.h"
#include "shim/record/trace_file.h"

namespace whofreed::gpu {
namespace {

constinit std::array<std::array<std::atomic<trace::DeviceMemory*>, kMostDevices + 2>, kVendors> records{};
constinit trace::DeviceMemory unrecorded;

// As in the trace: 0 for the host.
uint32_t account_of(const GpuAllocator& allocator, uint8_t device) {
  return allocator.memory == Memory::Pinned ? 0 : device + 1;
}

bool takes_memory(const GpuAllocator& allocator, const Block& block) {
  const bool is_flagged = (block.flags & kCountedByMapping) != 0;
  if (allocator.memory == Memory::Physical) return !is_flagged && allocator.with_size(block).size > 0;
  return allocator.memory <= Memory::Mipmap || (allocator.memory == Memory::Mapped && is_flagged);
}

trace::DeviceMemory& record_for(const GpuAllocator& allocator, const Block& block) {
  const uint32_t account = account_of(allocator, Place::of(block).device);
  std::atomic<trace::DeviceMemory*>& record = records[allocator.vendor->index()][account];
  if (record.load(std::memory_order_acquire) == nullptr) [[unlikely]] {
    aside([&] {
      if (record != nullptr) return;
      const trace::Ref ref =
          append(trace::DeviceMemory{.runtime = cite_name(allocator.vendor->name), .device = account});
      record = ref != 0 ? &record_at<trace::DeviceMemory>(ref) : &unrecorded;
    });
  }
  return *record;
}

}  // namespace

void count_usage(const GpuAllocator& allocator, const Block& block) {
  if (!takes_memory(allocator, block)) return;
  trace::DeviceMemory& record = record_for(allocator, block);
  raise_to(record.peak_bytes, add_to(record.live_bytes, allocator.with_size(block).size));
  add_to(record.live_blocks, 1);
}

void discount_usage(const GpuAllocator& allocator, const Block& block, bool is_reclaimed) {
  if (!takes_memory(allocator, block) || is_inherited(block)) return;
  trace::DeviceMemory& record = record_for(allocator, block);
  const uint64_t size = allocator.with_size(block).size;
  add_to(record.live_bytes, 0 - size);
  add_to(record.live_blocks, UINT64_MAX);
  if (!is_reclaimed) return;
  add_to(record.reclaimed_bytes, size);
  add_to(record.reclaimed_blocks, 1);
}

trace::Ref write_holders(const GpuAllocator& allocator, uint8_t device) {
  struct Share {
    Actor first;
    trace::Holders::Holder holder;
  };
  trace::Holders holders;
  std::map<SiteId, Share> by_site;
  for (const GpuAllocator& each : allocator.vendor->allocators) {
    each.ledger.for_each_live([&](const Block& block) {
      if (!takes_memory(each, block) ||
          account_of(each, Place::of(block).device) != account_of(allocator, device))
        return;
      Share& share = by_site.try_emplace(block.allocated.site, Share{block.allocated}).first->second;
      ++share.holder.blocks;
      share.holder.bytes += each.with_size(block).size;
      holders.live_bytes += each.with_size(block).size;
    });
  }
  for (trace::Holders::Holder& holder : holders.largest) {
    const auto largest = std::max_element(by_site.begin(), by_site.end(), [](const auto& a, const auto& b) {
      return a.second.holder.bytes < b.second.holder.bytes;
    });
    if (largest == by_site.end()) break;
    holder = largest->second.holder;
    holder.event = write_event(trace::Role::Alloc, sites.function(largest->first), largest->second.first);
    by_site.erase(largest);
  }
  return append(holders);
}

void reset_usage() {
  for (auto& of_vendor : records) std::fill(of_vendor.begin(), of_vendor.end(), nullptr);
}

}  // namespace whofreed::gpu
