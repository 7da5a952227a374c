#include "analyzer/trace/find_files.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <stdexcept>

#include "analyzer/pack/reader.h"
#include "analyzer/symbols/answers.h"
#include "common/destination.h"
#include "common/trace_format.h"

namespace whofreed::report {
namespace {

namespace fs = std::filesystem;

// Folders that were gathered from several nodes may lie this far below the one that was named.
constexpr int kMaxNesting = 2;

// Those of the folder itself or, if it has none, of the folders below.
bool add_files(const fs::path& folder, int nesting, std::set<fs::path>& files,
               std::vector<std::string>& problems) {
  bool found = false;
  std::vector<fs::path> below;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == trace::kFileSuffix) {
      files.insert(entry.path());
      found = true;
    } else if (std::error_code ignored; nesting < kMaxNesting && entry.is_directory(ignored)) {
      below.push_back(entry.path());
    }
  }
  if (error) problems.push_back(fmt::format("{} cannot be read: {}", folder.string(), error.message()));
  if (found || error) return true;
  for (const fs::path& subfolder : below) found |= add_files(subfolder, nesting + 1, files, problems);
  return found;
}

}  // namespace

TraceFiles find_trace_files(const std::vector<fs::path>& paths) {
  TraceFiles found;
  std::set<fs::path> files;
  std::set<fs::path> packs;
  for (const fs::path& given : paths) {
    std::error_code error;
    const fs::path path = fs::canonical(given, error);
    if (error) throw std::runtime_error(fmt::format("cannot read {}: {}", given.string(), error.message()));
    if (!fs::is_directory(path)) {
      (is_pack(path) ? packs : files).insert(path);
    } else if (!add_files(path, 0, files, found.problems)) {
      found.problems.push_back(
          fmt::format("{} holds no trace files (*{})", path.string(), trace::kFileSuffix));
    }
  }
  for (const fs::path& path : files) found.files.push_back({.name = path});
  const auto symbols = std::make_shared<PackedSymbols>();
  for (const fs::path& path : packs) read_pack(path, symbols, found);
  return found;
}

TraceFiles find_spare_files(const std::set<std::string>& launches) {
  TraceFiles found;
  std::set<fs::path> files;
  std::error_code unreadable;
  for (const fs::path& folder : fs::directory_iterator(kSpareFolders, unreadable)) {
    struct stat status {};
    if (!folder.filename().string().starts_with("whofreed-") || lstat(folder.c_str(), &status) != 0) continue;
    const bool is_wanted = std::ranges::any_of(launches, [&](const std::string& launch) {
      return spare_folder(launch, status.st_uid).view() == folder.native();
    });
    if (is_wanted && is_private_folder(folder.c_str(), status.st_uid))
      add_files(folder, kMaxNesting, files, found.problems);
  }
  for (const fs::path& path : files) found.files.push_back({.name = path});
  return found;
}

}  // namespace whofreed::report
