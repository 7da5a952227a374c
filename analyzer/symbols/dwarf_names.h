#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace whofreed::report {

// The source names of subprograms and inlined calls: qualified, and in C++ with their parameters.
class FunctionNames {
 public:
  const std::string& of(Dwarf_Die function);

 private:
  std::string built_name(Dwarf_Die function);
  std::string qualified_name(Dwarf_Die die);
  std::string type_name(Dwarf_Die typed);
  std::string parameters_of(Dwarf_Die function);
  std::optional<Dwarf_Die> child_around(Dwarf_Die scope, Dwarf_Off offset);

  // Both by the address of an entry.
  std::map<const void*, std::string> names_;
  std::map<const void*, std::vector<Dwarf_Die>> children_;
};

// What the linker calls the function.
std::string_view symbol_name(Dwarf_Die function);

}  // namespace whofreed::report
