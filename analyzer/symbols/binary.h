#pragma once

#include <optional>

#include "analyzer/symbols/debug_info.h"
#include "analyzer/symbols/dwarf_file.h"
#include "analyzer/symbols/inlined_copies.h"
#include "analyzer/symbols/locate.h"
#include "analyzer/symbols/symbol_table.h"
#include "analyzer/symbols/tail_calls.h"

namespace whofreed::report {

// The symbols and the debug information of a module. Offsets are addresses in its file.
class Binary {
 public:
  // `file` is what locate_binary found.
  Binary(const Module& module, const Located& file, const SymbolSearch& search);

  // Function, file and line of each call in progress, innermost first. There is at least one.
  std::vector<Frame> frames_at(uint64_t offset);

  // The function or variable that covers the offset, or nothing.
  std::string symbol_at(uint64_t offset) { return symbols_->name_at(offset); }

  // The jumps between the call at `offset` and the function `watched`, innermost first.
  std::vector<TailCall> tail_calls(uint64_t offset, std::string_view watched);

  // The functions that hold an inlined copy of the query's.
  std::vector<std::string> inlined_into(const InlineQuery& query);

  [[nodiscard]] bool has_debug_info() const { return debug_info_.has_value(); }
  [[nodiscard]] bool is_from_server() const { return is_from_server_; }
  // Why debug information that was found cannot be used: "<file> ...", or nothing.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  void open_debug_info(const std::string& path, const SymbolSearch& search);
  bool open(const std::string& path, std::optional<DwarfFile>& file);

  bool is_from_server_;
  std::string problem_;
  std::optional<DwarfFile> shared_part_;
  std::optional<DwarfFile> dwarf_;
  std::optional<DebugInfo> debug_info_;
  std::optional<SymbolTable> symbols_;
  std::optional<TailCallFinder> tail_calls_;
};

}  // namespace whofreed::report
