#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "analyzer/file_part.h"

namespace whofreed::report {

struct PackedFile;
struct PackedSymbols;

// One file of a trace, in a folder or in a pack. Failures throw std::runtime_error, which completes
// "<file> ...".
struct TraceFile {
  std::string name;                              // its path, or what that was when it was packed
  std::shared_ptr<const PackedFile> packed;      // null in a folder
  std::shared_ptr<const PackedSymbols> symbols;  // what its pack knows about its modules; may be null

  // Its header and records.
  [[nodiscard]] std::string read() const;

  // The history file that its process names.
  [[nodiscard]] FilePart beside(std::string_view file_name) const;

  // Nanoseconds since the epoch; 0 if that is not known.
  [[nodiscard]] uint64_t modified_at() const;
};

}  // namespace whofreed::report
