// The options of every command that reads a trace.
#pragma once

#include "analyzer/report_options.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace whofreed {

// Which runs count.
void add_selection_options(CLI::App& command, TraceSelection& selection);

// Where binaries, debug files and sources are.
void add_symbol_options(CLI::App& command, SymbolSearch& search);

}  // namespace whofreed
