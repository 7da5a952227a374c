// Function names as text: from symbols to source names, and from those to shorter ones.
#pragma once

#include <string>
#include <string_view>

namespace whofreed::report {

// The source name of a C++, Rust or Fortran symbol, without version or compiler suffix.
std::string demangle(std::string_view symbol);

// "std::vector::push_back" for "void std::vector<int>::push_back<int>(int&&) const".
std::string bare_name(std::string_view function);

// What to call a watched function, which a pool's description may give by its symbol.
std::string plain_name(std::string_view function);

// Spells standard types as people do, then drops template arguments and parameters until the name fits.
std::string shortened(std::string_view function, size_t limit);

}  // namespace whofreed::report
