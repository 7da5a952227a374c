#include "common/chosen_programs.h"

#include <fnmatch.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include "common/elf/paths.h"
#include "common/options.h"
#include "common/process_status.h"
#include "common/scanning.h"
#include "common/system_calls.h"

namespace whofreed {
namespace {

// Any other program may be given a script only to read it, or to start it.
constexpr std::string_view kInterpreters =
    "sh;ash;bash;dash;ksh;zsh;csh;tcsh;python;python[0-9]*;pypy*;perl;perl[0-9]*;ruby*;node;nodejs;lua*;php*;"
    "tclsh*;julia;java";

std::string_view without_leading_dots(std::string_view path) {
  while (path.starts_with("./") || path.starts_with("../")) path.remove_prefix(path.find('/') + 1);
  return path;
}

Path from_the_root(std::string_view path) {
  if (path.starts_with('/')) return Path(path);
  std::array<char, PATH_MAX> current{};
  kernel(SYS_getcwd, current.data(), current.size());
  consume(path, "./");
  return Path(current.data(), current[1] != '\0' ? "/" : "", path);
}

// Zeroed if there is no such file.
struct stat status_of(const Path& path) {
  struct stat status {};
  kernel(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, 0);
  return status;
}

bool are_one_file(const Path& first, const Path& second) {
  const struct stat one = status_of(first);
  const struct stat other = status_of(second);
  return one.st_ino != 0 && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool names_file(std::string_view item, const Path& path) {
  if (item.starts_with('/'))
    return fnmatch(Path(item).c_str(), path.c_str(), 0) == 0 || are_one_file(Path(item), path);
  // Each process may be in another folder, so a relative path is taken as the end of one.
  const Path pattern('/', without_leading_dots(item));
  if (path.view().ends_with(pattern.view())) return true;
  if (item.find('/') != std::string_view::npos)
    return fnmatch(Path('*', pattern.view()).c_str(), path.c_str(), 0) == 0;
  return fnmatch(pattern.c_str() + 1, elf::file_name_of(path.view()).data(), 0) == 0;
}

// The first of an interpreter's arguments that is a file, or Python's module. Empty for code given in place.
std::string_view script_in(std::string_view arguments) {
  while (!arguments.empty()) {
    const std::string_view word = take_until(arguments, '\0');
    if (word == "-m") return take_until(arguments, '\0');
    if (word.starts_with('-') && !word.starts_with("--") && word.ends_with('c')) break;
    if (S_ISREG(status_of(Path(word)).st_mode)) return word;
  }
  return {};
}

}  // namespace

bool is_chosen_file(std::string_view only, std::string_view path) {
  if (path.empty()) return false;
  const Path whole = from_the_root(path);
  return !all_of_list(only, [&](std::string_view item) { return !names_file(item, whole); });
}

bool is_chosen_process(std::string_view only) {
  if (only.empty()) return true;
  std::array<char, PATH_MAX> target{};
  const std::string_view executable(
      target.data(), std::max<ssize_t>(readlink("/proc/self/exe", target.data(), target.size()), 0));
  // For a script with #!, this is the script.
  const auto* executed = reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(*-int-to-ptr)
  std::array<char, PATH_MAX> command{};
  std::string_view arguments = read_process_file(getpid(), "cmdline", command);
  const std::string_view name = take_until(arguments, '\0');
  return is_chosen_file(only, executable) || is_chosen_file(only, executed != nullptr ? executed : "") ||
         is_chosen_file(only, name) ||
         (is_chosen_file(kInterpreters, executable) && is_chosen_file(only, script_in(arguments)));
}

}  // namespace whofreed
