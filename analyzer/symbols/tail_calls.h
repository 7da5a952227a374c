// An optimised function that ends in `free(p)` jumps there, and so is missing from the stack: the very
// function that the user is looking for. DWARF's call sites tell which one it was.
#pragma once

#include <string_view>
#include <vector>

#include <map>
#include <optional>
#include "analyzer/symbols/answers.h"
#include "analyzer/symbols/debug_info.h"
#include "analyzer/symbols/symbol_table.h"

namespace whofreed::report {

class TailCallFinder {
 public:
  TailCallFinder(DebugInfo& debug_info, SymbolTable& symbols) : debug_info_(debug_info), symbols_(symbols) {}

  // The jumps that led from the call at `address` to the function `watched`, innermost first.
  std::vector<TailCall> find(uint64_t address, std::string_view watched);

 private:
  struct CallSite {
    uint64_t address = 0;  // inside the instruction
    bool is_jump = false;
    std::optional<Dwarf_Die> callee;  // none for an indirect call
  };

  static CallSite read_call_site(Dwarf_Die die);
  // Null unless the function has exactly one that is wanted.
  template <typename Test>
  const CallSite* only_site(Dwarf_Die function, Test is_wanted);

  DebugInfo& debug_info_;
  SymbolTable& symbols_;
  std::map<const void*, std::vector<CallSite>> sites_;  // by the address of their function's entry
};

}  // namespace whofreed::report
