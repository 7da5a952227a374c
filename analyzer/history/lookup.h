#pragma once

#include "analyzer/history/story.h"
#include "analyzer/output.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// The answer of `whofreed history`. It points into the trace.
class Lookup {
 public:
  // `last` is 0 for as many lives as are sensible. Throws std::runtime_error if no history can be read.
  Lookup(const Trace& trace, std::vector<const Process*> processes, uint64_t address, size_t last,
         const SymbolSearch& search);

  [[nodiscard]] bool has_lives() const { return !stories_.empty(); }
  void write_text(const Display& display, Output& out) const;
  void write_json(Output& out) const;

 private:
  uint64_t address_;
  Symbolizer symbolizer_;
  std::vector<Story> stories_;  // of the processes in which it had a life
  size_t searched_ = 0;
  bool is_partial_ = false;
  std::vector<std::string> notices_;
};

}  // namespace whofreed::report
