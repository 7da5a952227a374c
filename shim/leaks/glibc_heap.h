// The memory that glibc's malloc serves blocks from. What is free there still holds old pointers.
#pragma once

#include <array>

#include "shim/leaks/address_space.h"

namespace whofreed::leaks {

// For each time that the program moves the break itself. Lock-free.
void note_programs_break(AddressRange moved);

// Of the mapping that ends at the break.
std::array<AddressRange, 2> glibcs_parts_of(AddressRange break_area);

// Where the heap of one of the threads' arenas ends, if it starts with `words`, which are at `address`. Else
// 0.
uintptr_t end_of_glibc_arena(Words words, uintptr_t address);

}  // namespace whofreed::leaks
