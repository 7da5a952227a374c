#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzer/trace/model.h"

namespace whofreed::report {

struct FileContents {
  std::optional<Process> process;
  std::optional<Launch> launch;
  std::string problem;  // completes "<file> ...", if some of it is lost

  // Null if the file does not say whose it is.
  [[nodiscard]] const Invocation* author() const {
    if (process) return &*process;
    return launch ? &*launch : nullptr;
  }
};

// The header that `bytes` begins with; nothing if the file was cut off before it had a whole one.
// Throws std::runtime_error, which completes "<file> ...", if this is no trace that can be read.
std::optional<trace::Header> parse_header(std::string_view bytes);

// Everything that the bytes of one file still hold. Throws as parse_header and check_expansion do.
FileContents parse_file(std::string_view bytes);

}  // namespace whofreed::report
