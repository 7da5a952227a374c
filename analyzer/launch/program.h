// Finds and executes a program as a shell does.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace whofreed {

using Arguments = std::vector<std::string>;

inline constexpr int kNotExecutableStatus = 126;
inline constexpr int kNotFoundStatus = 127;

class CannotStart : public std::runtime_error {
 public:
  CannotStart(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  // For an errno of execve.
  CannotStart(const std::string& path, int error);

  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

struct Program {
  std::string path;  // holds a slash
  Arguments arguments;
};

// The errno that executing `path` would give for want of a file or a permission, or 0.
int execution_error(const std::string& path);

// PATH, or its default.
std::string search_path();

// Throws CannotStart.
Program find_program(const Arguments& arguments, const std::string& path_list = search_path());

// Replaces this process, or returns the errno.
int execute(const Program& program);

// The same, but throws CannotStart.
[[noreturn]] void become(const Program& program);

}  // namespace whofreed
