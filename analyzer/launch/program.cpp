#include "analyzer/launch/program.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sstream>

namespace whofreed {
namespace {

constexpr const char* kDefaultSearchPath = "/usr/local/bin:/usr/bin:/bin";

std::string search(const std::string& name, const std::string& path_list) {
  std::istringstream folders(path_list + ':');
  std::string forbidden;
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::string path = fmt::format("{}/{}", folder.empty() ? "." : folder, name);
    const int error = execution_error(path);
    if (error == 0) return path;
    if (error == EACCES && forbidden.empty() && access(path.c_str(), F_OK) == 0) forbidden = path;
  }
  if (!forbidden.empty()) throw CannotStart(forbidden, EACCES);
  const bool is_here = execution_error(name) == 0;
  throw CannotStart(kNotFoundStatus, fmt::format("{}: command not found{}", name,
                                                 is_here ? fmt::format("; did you mean ./{}?", name) : ""));
}

}  // namespace

CannotStart::CannotStart(const std::string& path, int error)
    : CannotStart(error == ENOENT ? kNotFoundStatus : kNotExecutableStatus,
                  fmt::format("cannot run {}: {}", path, std::strerror(error))) {}

int execution_error(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return errno;
  if (!S_ISREG(file.st_mode)) return S_ISDIR(file.st_mode) ? EISDIR : EACCES;
  return faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) == 0 ? 0 : errno;
}

std::string search_path() {
  const char* variable = std::getenv("PATH");
  return variable != nullptr ? variable : kDefaultSearchPath;
}

Program find_program(const Arguments& arguments, const std::string& path_list) {
  const std::string& name = arguments.front();
  if (name.find('/') == std::string::npos) return {search(name, path_list), arguments};
  if (const int error = execution_error(name); error != 0) throw CannotStart(name, error);
  return {name, arguments};
}

int execute(const Program& program) {
  Arguments arguments = program.arguments;
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execvp(program.path.c_str(), pointers.data());  // unlike execv, gives a script without #! to sh
  return errno;
}

void become(const Program& program) { throw CannotStart(program.path, execute(program)); }

}  // namespace whofreed
