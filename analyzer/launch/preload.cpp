#include "analyzer/launch/preload.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "analyzer/launch/descriptor.h"

namespace whofreed {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryName = "libwhofreed.so";
// The loader splits LD_PRELOAD at spaces and colons and expands $LIB, and it knows no way to quote them.
constexpr const char* kLoaderSyntax = " :$";

fs::path find_library() {
  fs::path library = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / kLibraryName;
  checked(access(library.c_str(), R_OK), fmt::format("cannot read whofreed's library {}", library.string()));
  return library;
}

// The link outlives the launch, as the program's children may. Those that drop privileges must read it too.
fs::path link_under_plain_name(const fs::path& library) {
  const fs::path folder = fmt::format("/tmp/whofreed-{}-{:x}", geteuid(), fs::hash_value(library));
  constexpr mode_t kMode = 0755;
  if (mkdir(folder.c_str(), kMode) == 0) chmod(folder.c_str(), kMode);
  fs::path link = folder / kLibraryName;
  struct stat found {};
  // In a folder that someone else controls, they would choose the code that the program loads.
  if (lstat(folder.c_str(), &found) == 0 && found.st_uid == geteuid() && found.st_mode == (S_IFDIR | kMode)) {
    std::error_code exists_already;
    fs::create_symlink(library, link, exists_already);
    if (fs::read_symlink(link, exists_already) == library) return link;
  }
  throw std::runtime_error(fmt::format(
      "cannot preload {} or link to it from {}; move whofreed to a path without spaces, ':' or '$'",
      library.string(), folder.string()));
}

}  // namespace

std::string preload_list() {
  std::string list = find_library();
  if (list.find_first_of(kLoaderSyntax) != std::string::npos) list = link_under_plain_name(list);

  const char* variable = std::getenv("LD_PRELOAD");
  std::string inherited = variable != nullptr ? variable : "";
  std::replace(inherited.begin(), inherited.end(), ':', ' ');
  std::istringstream entries(inherited);
  for (std::string entry; entries >> entry;) {
    if (fs::path(entry).filename() != kLibraryName) list += ':' + entry;
  }
  return list;
}

}  // namespace whofreed
