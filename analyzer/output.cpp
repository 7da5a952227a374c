#include "analyzer/output.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "analyzer/terminal.h"

namespace whofreed::report {

std::string_view Display::short_path(std::string_view path) const {
  const size_t length = current_folder.size();
  const bool below = length > 0 && path.starts_with(current_folder) && path.substr(length).starts_with('/');
  return below ? path.substr(length + 1) : path;
}

Display display_of(std::FILE* out) {
  const char* no_color = std::getenv("NO_COLOR");
  std::error_code no_current_folder;
  return {understands_escapes(out) && (no_color == nullptr || *no_color == '\0'),
          std::filesystem::current_path(no_current_folder)};
}

File create_private_file(const std::string& path, const std::string& what) {
  constexpr mode_t kPrivate = S_IRUSR | S_IWUSR;
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kPrivate);
  if (file < 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + what + " to " + path);
  if (struct stat found{}; fstat(file, &found) == 0 && S_ISREG(found.st_mode)) fchmod(file, kPrivate);
  return File(fdopen(file, "w"));
}

void Output::flush() {
  if (file_ == nullptr) return;
  if (std::fwrite(text_.data(), 1, text_.size(), file_) != text_.size() || std::fflush(file_) != 0)
    throw OutputError(errno, std::generic_category(), "cannot write " + what_);
  text_.clear();
}

}  // namespace whofreed::report
