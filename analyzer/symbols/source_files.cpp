#include "analyzer/symbols/source_files.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "analyzer/prose.h"
#include "analyzer/regular_file.h"

namespace whofreed::report {
namespace {

constexpr uint64_t kMaxSourceSize = uint64_t{32} << 20;
constexpr size_t kMaxLineLength = 160;

std::string trimmed(std::string line) {
  std::replace(line.begin(), line.end(), '\t', ' ');
  line.erase(line.find_last_not_of(" \r") + 1);
  return clipped(line.erase(0, line.find_first_not_of(' ')), kMaxLineLength);
}

}  // namespace

std::string SourceFiles::line(const std::string& path, int number, uint64_t built_at) {
  // A relative path would name a file of whichever folder the report is made in.
  if (!path.starts_with('/') || number <= 0) return "";
  const auto [entry, is_new] = files_.try_emplace(path);
  if (is_new) entry->second = read(path);
  const File& file = entry->second;
  const auto index = static_cast<size_t>(number - 1);
  return file.modified_at <= built_at && index < file.lines.size() ? trimmed(file.lines[index]) : "";
}

SourceFiles::File SourceFiles::read(const std::string& path) {
  try {
    const RegularFile source(path);
    File file{source.modified_at()};
    std::istringstream text(source.read(kMaxSourceSize));
    for (std::string line; std::getline(text, line);) file.lines.push_back(line);
    return file;
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace whofreed::report
