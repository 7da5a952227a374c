#pragma once

#include "common/pools/names.h"

namespace whofreed::report {

struct DefinedFunction {
  std::string symbol;  // without a suffix
  pools::SourceName source;
};

// The functions that a description could name in a module or its debug file, sorted by symbol.
std::vector<DefinedFunction> functions_of(const std::string& path);

// Where a source name's last part starts, after any scopes.
size_t own_name_start(std::string_view name);

}  // namespace whofreed::report
