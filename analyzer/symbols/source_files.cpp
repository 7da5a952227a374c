#include "analyzer/symbols/source_files.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "analyzer/prose.h"
#include "analyzer/regular_file.h"
#include "analyzer/symbols/debuginfod.h"
#include "analyzer/symbols/source_text.h"

namespace whofreed::report {
namespace {

constexpr uint64_t kMaxSourceSize = uint64_t{32} << 20;

// Debug information can name any file, and may have come with a trace from a stranger.
bool is_source_code(const std::filesystem::path& path) {
  constexpr std::string_view kSuffixes =
      " .c .cc .cp .cpp .cxx .c++ .cppm .ixx .h .hh .hpp .hxx .h++ .inc .inl .ipp .icc .tcc .tpp .txx .def"
      " .cu .cuh .hip .m .mm .f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .cuf .rs .go .zig .swift .nim .d"
      " .adb .ads .pyx .pxd .pxi .y .yy .l .ll .s .asm ";
  std::string suffix = path.extension();
  std::transform(suffix.begin(), suffix.end(), suffix.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  return !contains(suffix, " ") && contains(kSuffixes, ' ' + suffix + ' ');
}

}  // namespace

void SourceFiles::complete(Frame& frame, const Build& build) {
  const bool is_mapped = map_path(frame.file);
  if (search_.omit_source) frame.forget_source();
  if (search_.omit_source || !frame.source.empty() || frame.origin == Origin::Runtime || frame.line <= 0)
    return;

  // Copying a folder gives its files new times, so one that the user names is believed, with a warning.
  const auto quote_copy = [&](const std::string& path) {
    const File& file = file_at(path);
    if (!quote(file.lines, frame)) return false;
    frame.source_is_newer = file.modified_at > build.time;
    return true;
  };
  // A relative path would name a file of whichever folder the report is made in.
  if (!frame.file.starts_with('/') || (is_mapped && quote_copy(frame.file))) return;
  for (const std::string& sysroot : search_.sysroots) {
    if (quote_copy(sysroot + frame.file)) return;
  }
  if (build.is_packed || (build.is_from_server && quote(fetched(frame).lines, frame))) return;
  if (const File& file = file_at(frame.file); file.modified_at <= build.time) quote(file.lines, frame);
}

bool SourceFiles::map_path(std::string& path) const {
  for (const auto& [from, to] : search_.source_map) {
    const std::filesystem::path folder = (std::filesystem::path(from) / "").lexically_normal();
    const bool takes_relative = folder == "." && !path.empty() && !path.starts_with('/');
    if (!takes_relative && !path.starts_with(folder.native())) continue;
    const std::string rest = takes_relative ? path : path.substr(folder.native().size());
    path = std::filesystem::path(std::string(to).append("/").append(rest)).lexically_normal();
    return true;
  }
  return false;
}

const SourceFiles::File& SourceFiles::file_at(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::path real = std::filesystem::canonical(path, ignored);
  const auto [entry, is_new] = files_.try_emplace(real);
  File& file = entry->second;
  if (!is_new || !is_source_code(real)) return file;
  try {
    const RegularFile source(real);
    file = {source.modified_at(), split_lines(source.read(kMaxSourceSize))};
  } catch (const std::runtime_error&) {
    file = {};
  }
  return file;
}

const SourceFiles::File& SourceFiles::fetched(const Frame& frame) {
  const auto [entry, is_new] = copies_.try_emplace({frame.build_id, frame.file});
  if (is_new && is_source_code(frame.file)) entry->second = debuginfod::source(frame.build_id, frame.file);
  return file_at(entry->second);
}

}  // namespace whofreed::report
