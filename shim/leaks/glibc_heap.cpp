#include "shim/leaks/glibc_heap.h"

#include "shim/heap/backend.h"
#include "shim/threads/thread_table.h"

extern "C" void* __curbrk;  // NOLINT: glibc's name for the break as it knows it

namespace whofreed::leaks {
namespace {

// Around all that the program has taken. The start is inverted, so that both only rise from 0.
constinit uint64_t inverted_programs_start;
constinit uint64_t programs_end;

}  // namespace

void note_programs_break(AddressRange moved) {
  if (moved.is_empty()) return;
  raise_to(inverted_programs_start, ~moved.start);
  raise_to(programs_end, moved.end);
}

std::array<AddressRange, 2> glibcs_parts_of(AddressRange break_area) {
  const AddressRange known = break_area.within({backend.first_break(), address_of(__curbrk)});
  if (programs_end == 0) return {known};
  return {known.within({0, ~inverted_programs_start}), known.within({programs_end, UINTPTR_MAX})};
}

uintptr_t end_of_glibc_arena(Words words, uintptr_t address) {
  constexpr uintptr_t kHeapSize = uintptr_t{64} << 20;
  struct Header {
    uintptr_t arena;  // follows the header of its first heap
    uintptr_t previous_heap;
    size_t size;
    size_t accessible_size;
  };
  if (address % kHeapSize != 0 || words.size_bytes() < sizeof(Header)) return 0;
  const auto header = load<Header>(address_of(words.data()));
  const uintptr_t offset = header.arena % kHeapSize;
  const bool is_header = (offset == 0x20 || offset == 0x30) && header.previous_heap % kHeapSize == 0 &&
                         (header.previous_heap == 0) == (header.arena - offset == address) &&
                         header.size != 0 && header.size <= header.accessible_size &&
                         header.accessible_size <= kHeapSize && header.accessible_size % kPageSize == 0;
  return is_header ? address + kHeapSize : 0;
}

}  // namespace whofreed::leaks
