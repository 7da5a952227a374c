#include "shim/gpu/blocks.h"

#include "shim/base/word_map.h"
#include "shim/buffers/in_flight.h"
#include "shim/gpu/usage.h"
#include "shim/leaks/unfreed.h"
#include "shim/pools/chunks.h"

namespace whofreed::gpu {
namespace {

constinit WordMap physical_by_mapping;

// Its bytes go back to the handle, if the program still has that.
bool return_to_handle(Vendor& vendor, const Block& mapping) {
  Ledger& handles = vendor.allocator(Memory::Physical).ledger;
  const Block physical = handles.find((Lock(), physical_by_mapping.find(mapping.address)));
  if (!physical.is_live() || (physical.flags & mapping.flags & kCountedByMapping) == 0) return false;
  handles.set_flag(physical.address, kCountedByMapping, false);
  return true;
}

void close_block(const Call& call, GpuAllocator& allocator, const Block& block, Handoff handoff,
                 bool is_reclaimed) {
  count_free(call, allocator, allocator.with_size(block), handoff);
  if (allocator.memory != Memory::Mapped || !return_to_handle(*allocator.vendor, block))
    discount_usage(allocator, block, is_reclaimed);
  if (!allocator.vendor->has_freed.load(std::memory_order_relaxed)) allocator.vendor->has_freed = true;
}

enum class Fate { Survives, Ends, Unstated };

Fate fate_in_reset(const GpuAllocator& allocator, const Block& block) {
  if (allocator.memory == Memory::Device && (block.flags & kStreamOrdered) != 0 && !allocator.vendor->is_hip)
    return Fate::Survives;
  if (allocator.memory <= Memory::Mipmap) return Fate::Ends;
  return allocator.memory <= Memory::Imported ? Fate::Unstated : Fate::Survives;
}

}  // namespace

void enter_block(const Call& call, GpuAllocator& allocator, uintptr_t address, size_t size, Place place,
                 bool is_stream_ordered) {
  const Block before = allocator.ledger.locate(address).block(address);
  if (allocator.counts_references()) {
    const Lock lock;
    const bool is_live = allocator.ledger.find(address).is_live();
    allocator.references.store(address, is_live ? allocator.references.find(address) + 1 : 0);
    if (is_live) return;
  } else if (before.is_live()) {
    discount_usage(allocator, before, false);
  }
  before.is_freed() ? (void)allocator.earlier_lives.put(before) : allocator.earlier_lives.erase(address);
  if (place.device != 0 || allocator.devices.find(address) != 0)
    allocator.devices.store(address, place.device, allocator.has_handles ? 0 : size);
  if (!enter_runtime_block(call, allocator, address, size, place.label())) return;
  if (is_stream_ordered) allocator.ledger.set_flag(address, kStreamOrdered);
  count_usage(allocator, {.address = address, .size = size, .label = place.label()});
}

void note_mapping(Vendor& vendor, uintptr_t address, uintptr_t physical) {
  GpuAllocator& handles = vendor.allocator(Memory::Physical);
  GpuAllocator& mappings = vendor.allocator(Memory::Mapped);
  const Lock lock;
  const Block block = handles.ledger.find(physical);
  Block mapping = mappings.ledger.find(address);
  if (!block.is_live() || (block.flags & kCountedByMapping) != 0 ||
      handles.with_size(block).size != mapping.size)
    return;
  handles.ledger.set_flag(physical, kCountedByMapping);
  mapping.flags |= kCountedByMapping;
  mapping.label = block.label;
  mappings.ledger.put(mapping);
  physical_by_mapping.store(address, physical);
}

void finish_block(const Call& call, GpuAllocator& allocator, const Block& block, Handoff handoff) {
  close_block(call, allocator, block, handoff, false);
}

void end_block(const Call& call, GpuAllocator& allocator, uintptr_t address) {
  const Block block = allocator.ledger.release(address, call.actor());
  if (!block.is_live()) return;
  note_change(call, allocator, BlockChange::Free, allocator.with_size(block));
  if ((block.flags & kHoldsBlocks) != 0) end_blocks_in(call, block);
  finish_block(call, allocator, block, Handoff::Unlisted);
}

void end_mappings(const Call& call, Vendor& vendor, uintptr_t from, size_t size) {
  GpuAllocator& mappings = vendor.allocator(Memory::Mapped);
  mappings.ledger.for_each_overlapping(from, from + size,
                                       [&](const Block& block) { end_block(call, mappings, block.address); });
}

void reclaim_blocks(const Call& call, Vendor& vendor, Place place) {
  for (GpuAllocator& allocator : vendor.allocators) {
    allocator.ledger.for_each_live([&](const Block& seen) {
      const Place its = Place::of(seen);
      const Fate fate = fate_in_reset(allocator, seen);
      if (its.context != place.context || (place.context == 0 && its.device != place.device) ||
          fate == Fate::Survives)
        return;
      if (fate == Fate::Unstated) {
        note_change(call, allocator, BlockChange::EndedUnseen, allocator.with_size(seen));
        return allocator.ledger.erase(seen.address);
      }
      const Block block = allocator.ledger.release(seen.address, call.actor());
      if (!block.is_live()) return;
      note_change(call, allocator, BlockChange::EndedInBulk, allocator.with_size(block));
      report_free_in_flight(call, allocator, block);
      if ((block.flags & kHoldsBlocks) != 0) end_blocks_in(call, block);
      close_block(call, allocator, block, Handoff::Unlisted, true);
      if (options.leaks && !is_inherited(block))
        report_leak(allocator, allocator.with_size(allocator.ledger.find(block.address)));
    });
  }
}

void forget_freed_blocks(Vendor& vendor, uintptr_t from, size_t size) {
  if (!vendor.has_freed) return;
  if (from == 0) vendor.has_freed = false;
  for (GpuAllocator& allocator : vendor.allocators) {
    if (allocator.bounds != Bounds::Exact) continue;
    const auto forget = [&](const Block& block) {
      if (block.is_freed() && block.end() > from) allocator.ledger.forget_freed(block.address);
    };
    size != 0 ? allocator.ledger.for_each_overlapping(from, from + size, forget)
              : allocator.ledger.for_each(forget);
  }
}

}  // namespace whofreed::gpu
