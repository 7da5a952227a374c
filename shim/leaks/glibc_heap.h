// The memory that glibc's malloc serves blocks from. What is free there still holds old pointers.
#pragma once

#include <array>

#include "shim/leaks/address_space.h"

namespace whofreed::leaks {

// For each time that the program moves the break itself. Lock-free.
void note_programs_break(AddressRange moved);

// Of the mapping that ends at the break.
std::array<AddressRange, 2> glibcs_parts_of(AddressRange break_area);

// Where the heap of a thread's arena ends, if `words` at `address` are its start; otherwise 0.
uintptr_t end_of_glibc_arena(Words words, uintptr_t address);

}  // namespace whofreed::leaks
