#pragma once

#include "analyzer/pack/format.h"
#include "analyzer/trace/find_files.h"

namespace whofreed::report {

// An entry of a pack that is open.
struct PackedFile {
  pack::Entry entry;
  FilePart data;
  FilePart history;
  std::string history_problem = "is not in the pack";  // completes "<file> ..."; empty if there is a history

  // Throws std::runtime_error, which completes "<file> ...", if it is damaged or longer than `limit`.
  [[nodiscard]] std::string unpacked(uint64_t limit) const;
};

// By how it begins, whatever its name.
bool is_pack(const std::string& path);

// Adds the pack's files and problems to `found`, and what it knows about modules to `symbols`. The files of a
// pack that has lost its symbols are treated as those of a folder.
void read_pack(const std::string& path, const std::shared_ptr<PackedSymbols>& symbols, TraceFiles& found);

}  // namespace whofreed::report
