#pragma once

#include <elfutils/libdwfl.h>

#include <memory>
#include <optional>

#include "analyzer/symbols/debug_info.h"
#include "analyzer/symbols/inlined_copies.h"
#include "analyzer/symbols/symbol_table.h"
#include "analyzer/symbols/tail_calls.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

// The file of a module, with its separate debug file if it has one. Offsets are addresses in the file.
class Binary {
 public:
  // Throws std::runtime_error, which completes "<file> ...", unless the file is the one that was loaded.
  explicit Binary(const Module& module);

  // Function, file and line of each call in progress, innermost first. There is at least one.
  std::vector<Frame> frames_at(uint64_t offset);

  // The function or variable that covers the offset, or nothing.
  std::string symbol_at(uint64_t offset) { return symbols().name_at(offset); }

  // The jumps between the call at `offset` and the function `watched`, innermost first.
  std::vector<TailCall> tail_calls(uint64_t offset, std::string_view watched);

  // The functions that hold an inlined copy of the query's.
  std::vector<std::string> inlined_into(const InlineQuery& query);

  [[nodiscard]] bool has_debug_info() const { return debug_info_.has_value(); }
  [[nodiscard]] uint64_t modified_at() const { return modified_at_; }

 private:
  const SymbolTable& symbols();

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_;
  Dwfl_Module* module_ = nullptr;
  uint64_t modified_at_ = 0;
  Dwarf_Addr debug_bias_ = 0;
  std::optional<DebugInfo> debug_info_;
  std::optional<SymbolTable> symbols_;
};

}  // namespace whofreed::report
