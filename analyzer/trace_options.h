// The options of every command that reads a trace.
#pragma once

#include <functional>
#include <string>
#include "analyzer/command_line.h"
#include "analyzer/report_options.h"

namespace whofreed {

// It may repeat, and `take` gets one word each time.
void add_repeating(CLI::App& command, const std::string& flag, const std::string& value_name,
                   const std::string& help, const std::function<void(const std::string&)>& take);

// The operand TRACE, which it returns, and the options on which runs count.
CLI::Option& add_traces(CLI::App& command, TraceRequest& request);

// Where binaries, debug files and sources are.
void add_symbol_options(CLI::App& command, SymbolSearch& search);

}  // namespace whofreed
