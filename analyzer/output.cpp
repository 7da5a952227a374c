#include "analyzer/output.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "analyzer/terminal.h"

namespace whofreed::report {

Display display_of(std::FILE* out) {
  const char* no_color = std::getenv("NO_COLOR");
  std::error_code no_current_folder;
  return {understands_escapes(out) && (no_color == nullptr || *no_color == '\0'),
          std::filesystem::current_path(no_current_folder)};
}

void write_out(std::FILE* out, std::string_view text, std::string_view what) {
  if (std::fwrite(text.data(), 1, text.size(), out) != text.size() || std::fflush(out) != 0)
    throw OutputError(errno, std::generic_category(), "cannot write " + std::string(what));
}

}  // namespace whofreed::report
