#include "shim/gpu/vendor.h"

#include "common/fixed_text.h"
#include "shim/heap/heap.h"

namespace whofreed::gpu {
namespace {

struct Family {
  const char* name;
  Bounds bounds;
  bool has_handles = false;
};

constexpr std::array<Family, kMemories> kFamilies{{{"device", Bounds::Exact},
                                                   {"pinned", Bounds::Exact},
                                                   {"managed", Bounds::Exact},
                                                   {"array", Bounds::None, true},
                                                   {"array", Bounds::None, true},
                                                   {"registered", Bounds::None},
                                                   {"ipc", Bounds::Loose},
                                                   {"device", Bounds::Loose},
                                                   {"physical", Bounds::None, true},
                                                   {"reserved", Bounds::Loose},
                                                   {"mapped", Bounds::None}}};

constinit Vendor cuda_memory{};
constinit Vendor hip_memory{};

void describe(const AllocatorKind& kind, trace::Finding& finding) {
  const auto& allocator = static_cast<const GpuAllocator&>(kind);
  if (finding.block == 0) return;
  finding.device = allocator.devices.find(finding.block) + 1;
  if (allocator.has_handles) finding.size = allocator.handle_sizes.find(finding.block);
}

Vacancy vacancy(RuntimeAllocator& runtime_allocator, const Block& freed, uintptr_t address) {
  const Vendor& vendor = *static_cast<GpuAllocator&>(runtime_allocator).vendor;
  // The driver keeps a stream-ordered block until its stream has caught up.
  if ((freed.flags & kStreamOrdered) == 0 && vendor.has_block_at != nullptr && vendor.has_block_at(address)) {
    runtime_allocator.ledger.forget_freed(freed.address);
    return Vacancy::Reused;
  }
  // The runtime may have kept the pages, or the program may have mapped its own there.
  const bool may_be_programs =
      !runtime_allocator.is_on_device && is_readable(address) && !backend.holds(address);
  return may_be_programs ? Vacancy::Likely : Vacancy::Certain;
}

Vendor& prepared(Vendor& vendor, const char* name) {
  if (vendor.name != nullptr) return vendor;
  vendor.name = name;
  vendor.is_hip = &vendor == &hip_memory;
  for (size_t index = 0; index < kMemories; ++index) {
    const Family& family = kFamilies[index];
    GpuAllocator& allocator = vendor.allocators[index];
    allocator.vendor = &vendor;
    allocator.memory = static_cast<Memory>(index);
    allocator.name = keep_text(FixedText<32>(name, '-', family.name).view()).data();
    allocator.has_handles = family.has_handles;
    allocator.describe = describe;
    allocator.bounds = family.bounds;
    allocator.is_on_device = allocator.memory == Memory::Device;
    allocator.can_leak = true;
    allocator.vacancy = family.bounds == Bounds::Exact ? vacancy : nullptr;
  }
  return vendor;
}

}  // namespace

Vendor& cuda() { return prepared(cuda_memory, "cuda"); }
Vendor& hip() { return prepared(hip_memory, "hip"); }

}  // namespace whofreed::gpu
