#include "analyzer/trace/trace_file.h"

#include <stdexcept>

#include "analyzer/pack/reader.h"
#include "analyzer/regular_file.h"
#include "analyzer/trace/parse.h"

namespace whofreed::report {

std::string TraceFile::read() const {
  if (packed) return packed->unpacked(trace::kMaxFileSize);
  const RegularFile file(name);
  // The first header stays in force, since a running process moves `used` on while the rest is read.
  std::string start = file.read(sizeof(trace::Header));
  const auto header = parse_header(start);
  if (!header) return start;
  return file.read(std::min(header->used, trace::kMaxFileSize)).replace(0, start.size(), start);
}

FilePart TraceFile::beside(std::string_view file_name) const {
  // The name comes from the trace, and a pack takes a copy of whatever it leads to.
  if (!file_name.ends_with(".wfh") ||
      file_name.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos)
    throw std::runtime_error("is not the name of a history file");
  if (packed) {
    if (!packed->history_problem.empty()) throw std::runtime_error(packed->history_problem);
    return packed->history;
  }
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::canonical(name, ignored).replace_filename(file_name);
  if (std::filesystem::is_symlink(path, ignored)) throw std::runtime_error("is a symbolic link");
  return FilePart(path);
}

uint64_t TraceFile::modified_at() const try {
  return packed ? packed->entry.modified_at : RegularFile(name).modified_at();
} catch (const std::runtime_error&) {
  return 0;
}

}  // namespace whofreed::report
