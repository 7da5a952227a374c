// The data of a pack's Symbols entry.
#pragma once

#include <string>
#include <string_view>

#include "analyzer/symbols/answers.h"

namespace whofreed::report {

std::string encode_symbols(const PackedSymbols& symbols);

// Throws std::runtime_error, which completes "<file> ...", if the bytes are damaged or past a limit.
PackedSymbols decode_symbols(std::string_view bytes);

}  // namespace whofreed::report
