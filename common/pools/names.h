// Symbols and source names, taken apart as far as matching needs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace whofreed::pools {

// Where the last `wanted` outside brackets is, or npos.
size_t rfind_outside(std::string_view text, char wanted);

enum class Part : uint8_t { Whole, Clone, Cold };

struct SymbolParts {
  std::string_view base;  // without a version or what the compiler added after a dot
  Part part;
};

SymbolParts split_symbol(std::string_view symbol);

// A function as its source has it.
struct SourceName {
  std::string name;                     // with scopes and template arguments
  std::vector<std::string> parameters;  // types
  bool is_mangled = false;              // if not, the parameters are unknown
};

// Of C++, or of a Fortran module, as "grid::resize". Any other symbol is its own name.
SourceName source_name_of(std::string_view base_symbol);

// Drops spaces, ABI tags and anonymous namespaces, so that two spellings of a name compare equal.
std::string canonical(std::string_view name);

std::string without_templates(std::string_view name);

// The outermost scope or name that a symbol spells, and for any other symbol its start. It is cheap, so it
// picks the few symbols worth demangling. `symbol` may run on past its terminator.
std::string_view leading_name(std::string_view symbol);

}  // namespace whofreed::pools
