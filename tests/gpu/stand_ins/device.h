// Two fake GPUs, which the stand-in driver and runtimes share. They keep books and run no kernel.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stand_in {

inline constexpr int kDevices = 2;

// CUDA's driver, CUDA's runtime and HIP agree on these numbers.
enum Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  Unloading = 4,
  InvalidDevice = 101,
  InvalidContext = 201,
  NoCodeForDevice = 209,
  InvalidHandle = 400,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  AlreadyRegistered = 712,
  NotRegistered = 713,
};

// Bits, so that a function can say which it releases.
enum Kind : unsigned {
  Device = 1U << 0,
  Ordered = 1U << 1,
  Managed = 1U << 2,
  Pinned = 1U << 3,
  Ipc = 1U << 4,
  Graph = 1U << 5,
  Array = 1U << 6,
  Mipmap = 1U << 7,
  Physical = 1U << 8,
  Reserved = 1U << 9,
  Registered = 1U << 10,
};

struct Context {
  int device = 0;
};

struct Rows {
  uintptr_t start = 0;
  size_t width = 0;
  size_t height = 1;
  size_t pitch = 0;
};

inline uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
constexpr size_t pitch_for(size_t width) { return (width + 511) / 512 * 512; }

// The host can touch only pinned and managed blocks. Arrays and physical memory give a handle, which is a
// block of the heap. Addresses are reused at once, and those of 1 MiB or more go back to the kernel.
Status allocate(Kind kind, const Context& context, size_t size, uintptr_t& block);
Status release(unsigned kinds, uintptr_t block);
Status find(uintptr_t address, uintptr_t& block, size_t& size);
void end_context(const Context& context, unsigned kinds);

Status register_host(const Context& context, uintptr_t start, size_t size);

// `handle` has 64 bytes. Opening one again gives the same address, and needs one more release.
Status export_block(uintptr_t block, char* handle);
Status open_exported(const Context& context, const char* handle, uintptr_t& block);

Status map(uintptr_t start, size_t size, uintptr_t physical);
Status unmap(uintptr_t start, size_t size);
Status retain_mapped(uintptr_t address, uintptr_t& physical);

// A graph's block keeps its address, and is there only from a launch until it is released.
Status revive(uintptr_t block);

// Rows outside every block are the host's, and are really read or written.
Status copy(const Rows& to, const Rows& from);
Status fill(const Rows& rows);
Status launch(bool has_code);
Status wait();

}  // namespace stand_in
