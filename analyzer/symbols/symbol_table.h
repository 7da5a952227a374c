#pragma once

#include <elfutils/libdwfl.h>

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analyzer/symbols/address_map.h"

namespace whofreed::report {

// The functions and variables of .symtab, or else of .gnu_debugdata and .dynsym. A file that cannot be read
// has none.
class SymbolTable {
 public:
  explicit SymbolTable(const std::string& path);

  // The source name of the symbol that covers the address, or nothing.
  std::string name_at(uint64_t address);

  // All symbols of the function that covers the address, as they are but without versions; shortest first.
  std::vector<std::string> aliases_at(uint64_t address);

  // 0 unless exactly one address has this symbol.
  uint64_t address_of(std::string_view symbol);

 private:
  template <typename Visit>
  void for_each_symbol(Visit visit);

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_;
  Dwfl_Module* module_ = nullptr;
  AddressMap<const char*> names_;
  std::unordered_map<std::string_view, uint64_t> addresses_;  // filled when first needed
};

}  // namespace whofreed::report
