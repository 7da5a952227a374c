// An optimised function that ends in `free(p)` jumps there, and so is missing from the stack: the very
// function that the user is looking for. DWARF's call sites tell which one it was.
#pragma once

#include <string_view>
#include <vector>

#include "analyzer/symbols/answers.h"
#include "analyzer/symbols/debug_info.h"
#include "analyzer/symbols/symbol_table.h"

namespace whofreed::report {

// The jumps that led from the call at `address` to the function `watched`, innermost first.
std::vector<TailCall> find_tail_calls(DebugInfo& debug_info, SymbolTable& symbols, uint64_t address,
                                      std::string_view watched);

}  // namespace whofreed::report
