#pragma once

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "analyzer/symbols/module_symbols.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

// Turns recorded addresses into frames. It is the only way to a trace's binaries and sources, so that a pack
// can stand in for them. It owns all that it returns, and the processes must outlive it.
class Symbolizer {
 public:
  explicit Symbolizer(SymbolSearch search = {}) : surroundings_(std::move(search)) {}
  Symbolizer(const Symbolizer&) = delete;
  Symbolizer& operator=(const Symbolizer&) = delete;

  // Empty if the process has no such stack. `watched` is the function that its innermost frame led to.
  const Stack& stack(const Process& process, trace::Ref ref, const std::string& watched = {});
  // Equal stacks are one object, whatever their processes and load addresses.
  const Stack& stack(const Process& process, const RawStack& raw, const std::string& watched = {});
  // Looks up what `stack` would, but keeps no stack.
  void look_up(const Process& process, const RawStack& raw, const std::string& watched = {});

  bool is_at_hand(const Module& module) { return symbols_of(module).answers().has_file; }

  // The function or variable of `module` that covers an address in its process, or nothing.
  std::string symbol_at(const Module& module, uint64_t address);

  // The functions of `module` that hold an inlined copy of the query's.
  const std::vector<std::string>& inlined_into(const Module& module, const InlineQuery& query);

  // Of the device code at an offset in the module's file or, without one, of all in it.
  const Architectures& architectures(const Module& module, std::optional<uint64_t> offset);

  // The functions of the trace's modules that a pool's description may have meant by `wanted`.
  std::vector<std::string> near_names(const Trace& trace, const std::string& wanted);

  // A sentence for each file that was needed and could not be used.
  [[nodiscard]] const std::vector<std::string>& problems() const { return surroundings_.problems; }

  // All that it has looked up.
  [[nodiscard]] PackedSymbols answers() const;

 private:
  struct ByFrames {
    bool operator()(const Stack& a, const Stack& b) const {
      return std::tie(a.frames, a.truncated) < std::tie(b.frames, b.truncated);
    }
  };

  Stack resolve(const Process& process, const RawStack& raw, const std::string& watched);
  ModuleSymbols& symbols_of(const Module& module);

  Surroundings surroundings_;
  std::map<std::pair<ModuleKey, const PackedSymbols*>, ModuleSymbols> modules_;
  std::unordered_map<const Module*, ModuleSymbols*> by_address_;
  std::set<Stack, ByFrames> stacks_;
};

}  // namespace whofreed::report
