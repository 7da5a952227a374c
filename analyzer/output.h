// Where a command's result goes.
#pragma once

#include <cstdio>
#include <string_view>
#include <system_error>

#include "analyzer/render/formats.h"

namespace whofreed::report {

struct OutputError : std::system_error {
  using system_error::system_error;
};

Display display_of(std::FILE* out);

// Flushes too. Throws OutputError, which names `what`: "the report".
void write_out(std::FILE* out, std::string_view text, std::string_view what);

}  // namespace whofreed::report
