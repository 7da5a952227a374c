#pragma once

#include <elfutils/libdw.h>

#include <string>
#include <string_view>

namespace whofreed::report {

// The source name of a subprogram or inlined call: qualified, and in C++ with its parameters.
std::string function_name(Dwarf_Die function);

// What the linker calls the function.
std::string_view symbol_name(Dwarf_Die function);

}  // namespace whofreed::report
