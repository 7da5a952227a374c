// Walking DWARF's tree of entries.
#pragma once

#include <elfutils/libdw.h>

#include <optional>
#include <vector>

namespace whofreed::report {

// The entry that the attribute `name` refers to.
inline std::optional<Dwarf_Die> follow(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr(&die, name, &attribute), &target) == nullptr) return std::nullopt;
  return target;
}

// Where a function's code begins; 0 if it has none, or the linker dropped it.
inline uint64_t start_of_code(Dwarf_Die function) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  return dwarf_ranges(&function, 0, &base, &begin, &end) > 0 ? begin : 0;
}

template <typename Visit>
void for_each_child(Dwarf_Die parent, Visit visit) {
  Dwarf_Die child;
  if (dwarf_child(&parent, &child) != 0) return;
  do visit(child);
  while (dwarf_siblingof(&child, &child) == 0);
}

// Calls enter(entry) for each child, and goes on below those for which it returns true.
template <typename Enter>
void for_each_descendant(Dwarf_Die root, Enter enter) {
  for (std::vector<Dwarf_Die> parents{root}; !parents.empty();) {
    const Dwarf_Die parent = parents.back();
    parents.pop_back();
    for_each_child(parent, [&](Dwarf_Die child) {
      if (enter(child)) parents.push_back(child);
    });
  }
}

}  // namespace whofreed::report
