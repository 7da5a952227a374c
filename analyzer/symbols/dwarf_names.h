#pragma once

#include <elfutils/libdw.h>

#include <string>

namespace whofreed::report {

// The source name of a subprogram or inlined call: qualified, and in C++ with its parameters.
std::string function_name(Dwarf_Die function);

// Calls visit(child) for each child until that returns false.
template <typename Visit>
void for_each_child(Dwarf_Die parent, Visit visit) {
  Dwarf_Die child;
  if (dwarf_child(&parent, &child) != 0) return;
  while (visit(child) && dwarf_siblingof(&child, &child) == 0) {
  }
}

}  // namespace whofreed::report
