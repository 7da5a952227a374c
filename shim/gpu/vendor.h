// The memory of CUDA, or of HIP: one allocator for each family of functions.
#pragma once

#include <array>

#include "shim/tracking/runtime_allocator.h"

namespace whofreed::gpu {

enum class Memory : uint8_t {
  Device,
  Pinned,
  Managed,
  Array,
  Mipmap,
  Registered,
  Ipc,
  Imported,  // another process's or API's, freed like the device's own
  Physical,
  Reserved,
  Mapped,
};

inline constexpr size_t kMemories = static_cast<size_t>(Memory::Mapped) + 1;
inline constexpr size_t kVendors = 2;
inline constexpr size_t kMostDevices = 255;

// On a block of Memory::Device.
inline constexpr BlockFlag kStreamOrdered = kOwnMeaning;

// Where a call works. It is a live block's label too.
struct Place {
  uint8_t device = 0;
  uint32_t context = 0;  // 0 is the device's primary one

  static Place of(const Block& block) { return {block.label.source, block.label.qualifier}; }
  [[nodiscard]] Label label() const { return {.source = device, .qualifier = context}; }
};

struct Vendor;

struct GpuAllocator : RuntimeAllocator {
  [[nodiscard]] bool counts_references() const { return memory == Memory::Ipc || memory == Memory::Physical; }

  Vendor* vendor;
  Memory memory;
  Ledger earlier_lives;  // the freed block that each address held before its latest one
  Remarks devices;       // which outlast the labels of blocks
  Remarks references;    // beyond the first
};

struct Vendor {
  [[nodiscard]] GpuAllocator& allocator(Memory memory) { return allocators[static_cast<size_t>(memory)]; }
  // For tables with one entry for each vendor.
  [[nodiscard]] size_t index() const { return is_hip ? 1 : 0; }

  const char* name;
  bool is_hip;
  // Null, or asks the driver or the runtime whether it has a block there.
  bool (*has_block_at)(uintptr_t address);
  std::atomic<bool> has_freed;  // since freed blocks were last forgotten
  std::array<GpuAllocator, kMemories> allocators;
};

// These need the lock the first time.
Vendor& cuda();
Vendor& hip();

}  // namespace whofreed::gpu
