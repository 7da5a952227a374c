#include "analyzer/launch/preload.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>

#include "analyzer/launch/descriptor.h"
#include "common/options.h"

namespace whofreed {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryName = "libwhofreed.so";
// The loader splits LD_PRELOAD at spaces and colons and expands $LIB, and it knows no way to quote them.
constexpr const char* kLoaderSyntax = " :$";

bool is_plain(const fs::path& path) {
  return path.string().find_first_of(kLoaderSyntax) == std::string::npos;
}

Installation find_installation() {
  const fs::path command = fs::read_symlink("/proc/self/exe");
  const fs::path library = command.parent_path().parent_path() / "lib" / kLibraryName;
  checked(access(library.c_str(), R_OK), fmt::format("cannot read whofreed's library {}", library.string()));
  return {command, library};
}

// The link outlives the launch, as the program's children may. Those that drop privileges must read it too.
std::optional<fs::path> link_under(const fs::path& parent, const fs::path& target, std::string_view name) {
  const fs::path folder =
      parent / fmt::format("whofreed-{}-{:x}", geteuid(), fs::hash_value(target.parent_path().parent_path()));
  constexpr mode_t kMode = 0755;
  if (mkdir(folder.c_str(), kMode) == 0) chmod(folder.c_str(), kMode);
  struct stat found {};
  // In a folder that someone else controls, they would choose the code that the program loads.
  if (lstat(folder.c_str(), &found) != 0 || found.st_uid != geteuid() || found.st_mode != (S_IFDIR | kMode))
    return std::nullopt;
  std::error_code exists_already;
  fs::create_symlink(target, folder / name, exists_already);
  if (fs::read_symlink(folder / name, exists_already) != target) return std::nullopt;
  return folder / name;
}

fs::path link_in_tmp(const fs::path& target, std::string_view name) {
  if (const std::optional<fs::path> link = link_under("/tmp", target, name)) return *link;
  throw std::runtime_error(fmt::format(
      "cannot preload {} or link to it from /tmp; move whofreed to a path without spaces, ':' or '$'",
      target.string()));
}

bool is_safe_in_a_shell(const fs::path& path) {
  return is_plain(path) && path.string().find_first_of("\t\n\"'`\\;&|<>()*?!#") == std::string::npos;
}

fs::path link_for_all_hosts(const fs::path& target, std::string_view name) {
  if (const fs::path home = variable("HOME"); home.is_absolute() && is_safe_in_a_shell(home)) {
    const fs::path cache = home / ".cache";
    mkdir(cache.c_str(), S_IRWXU);
    if (const std::optional<fs::path> link = link_under(cache, target, name)) return *link;
  }
  return link_in_tmp(target, name);
}

}  // namespace

fs::path installed_library() {
  const Installation installation = find_installation();
  return is_plain(installation.library) ? installation.library
                                        : link_in_tmp(installation.library, kLibraryName);
}

Installation installation_for_job() {
  Installation installation = find_installation();
  // Open MPI hands the command's path to its daemons through the remote shell.
  if (is_safe_in_a_shell(installation.command) && installation.command.filename() == kCommandName)
    return installation;
  return {link_for_all_hosts(installation.command, kCommandName),
          link_for_all_hosts(installation.library, kLibraryName)};
}

std::string preload_list(const fs::path& library, std::string_view others) {
  std::string list = library;
  std::string spaced(others);
  std::replace(spaced.begin(), spaced.end(), ':', ' ');
  std::istringstream entries(spaced);
  for (std::string entry; entries >> entry;) {
    if (fs::path(entry).filename() != kLibraryName) list += ':' + entry;
  }
  return list;
}

}  // namespace whofreed
