// The shim's own memory: private mappings that the program's heap never touches. They count as the
// shim's until unmap_pages, so give them back in no other way.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "shim/arch/machine.h"

namespace whofreed {

// The kernel maps nothing higher unless it is asked to.
inline constexpr int kUserAddressBits = 47;

constexpr uintptr_t round_down(uintptr_t value, uintptr_t unit) { return value & ~(unit - 1); }
constexpr uintptr_t round_up(uintptr_t value, uintptr_t unit) { return round_down(value + unit - 1, unit); }

inline uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

template <typename T = void>
T* pointer_to(uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <typename T = uintptr_t>
T load(uintptr_t address) {
  T value;
  std::memcpy(&value, pointer_to(address), sizeof value);
  return value;
}

template <typename T>
void store(uintptr_t address, T value) {
  std::memcpy(pointer_to(address), &value, sizeof value);
}

// Once. Keeps a large block's overrun from the thread-local storage that the loader has just mapped, without
// which no crash can be recorded.
void fence_off_first_thread();

// mmap away from the program's blocks, or at `fixed`. Null on failure.
void* map_memory(size_t size, int protection, int flags, int file = -1, uint64_t offset = 0,
                 uintptr_t fixed = 0);

// Zeroed pages that cost nothing until touched. Null on failure.
void* map_pages(size_t size);
void unmap_pages(void* pages, size_t size);
// Gives the memory back. The pages stay mapped, and read as zeros.
void clear_pages(void* pages, size_t size);

// For pages that will be written in turn: one call costs less than a fault for each.
void* map_filled_pages(size_t size);

// For tables that will be used in full: as map_pages, with huge pages where the size allows.
void* map_dense_pages(size_t size);

// Pages for a stack, above one that cannot be touched. Gives the lowest usable address, or null.
void* map_stack(size_t size);

// Zeroed, aligned to a cache line, and never given back. Lock-free. Null on failure.
void* permanent_memory(size_t size);

template <typename T>
T* permanent(size_t count = 1) {
  return static_cast<T*>(permanent_memory(count * sizeof(T)));
}

// A copy with a final zero; empty if there is no memory.
std::string_view keep_text(std::string_view text);

// Asks the kernel, so it costs a system call.
bool is_readable(uintptr_t address);

// Whether anything is mapped there, readable or not. Costs a system call too.
bool is_mapped(uintptr_t address);

// Remembers which pages is_readable has approved. Valid when zeroed.
class ReadablePages {
 public:
  bool contains(uintptr_t address) {
    const uintptr_t mark = address | (kPageSize - 1);
    uintptr_t& known = marks_[address / kPageSize % marks_.size()];
    if (known == mark) [[likely]] {
      return true;
    }
    if (!is_readable(address)) return false;
    known = mark;
    return true;
  }

  bool contains(uintptr_t address, size_t size) {
    for (uintptr_t page = round_down(address, kPageSize); page < address + size; page += kPageSize) {
      if (!contains(page)) return false;
    }
    return address + size >= address;
  }

 private:
  std::array<uintptr_t, 64> marks_{};
};

}  // namespace whofreed
