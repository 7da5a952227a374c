#pragma once

#include <elfutils/libdwfl.h>

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analyzer/symbols/address_map.h"

namespace whofreed::report {

// The functions and variables of .symtab, or else of .dynsym. The module must outlive this.
class SymbolTable {
 public:
  explicit SymbolTable(Dwfl_Module* module);

  // The source name of the symbol that covers the address, or nothing.
  [[nodiscard]] std::string name_at(uint64_t address) const;

  // All symbols of the function that covers the address, as they are but without versions; shortest first.
  [[nodiscard]] std::vector<std::string> aliases_at(uint64_t address) const;

  // 0 unless exactly one address has this symbol.
  [[nodiscard]] uint64_t address_of(std::string_view symbol) const;

 private:
  AddressMap<std::vector<const char*>> names_;
  std::unordered_map<std::string_view, uint64_t> addresses_;
};

}  // namespace whofreed::report
