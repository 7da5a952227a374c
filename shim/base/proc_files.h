// Reading the files and folders of /proc. All of this needs much stack.
#pragma once

#include <dirent.h>

#include <array>
#include <cstring>
#include <optional>
#include <string_view>

#include "common/fixed_text.h"
#include "common/scanning.h"
#include "shim/base/kernel.h"

namespace whofreed {

// Removes the first word, and the blanks around it.
inline std::string_view take_word(std::string_view& text) {
  const auto skip_blanks = [&] { text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size())); };
  skip_blanks();
  const std::string_view word(text.data(), std::min(text.find_first_of(" \t"), text.size()));
  text.remove_prefix(word.size());
  skip_blanks();
  return word;
}

// 0 if `text` does not start with one.
inline uint64_t number_in(std::string_view text, int base = 10) {
  uint64_t number = 0;
  consume_number(text, number, base);
  return number;
}

// Goes on while `visit(line)` is true. A line longer than a path is cut. False if the file cannot be read.
template <typename Visit>
bool for_each_line(const char* path, Visit visit) {
  const File file(path, O_RDONLY);
  std::array<char, 4096> buffer;
  Path line;
  for (;;) {
    const long count = kernel(SYS_read, file.descriptor(), buffer.data(), buffer.size());
    if (count <= 0) return count == 0;
    for (std::string_view rest(buffer.data(), count); !rest.empty();) {
      const size_t length = std::min(rest.find('\n'), rest.size());
      line << std::string_view(rest.data(), length);
      if (length == rest.size()) break;
      if (!visit(line.view())) return true;
      line.clear();
      rest.remove_prefix(length + 1);
    }
  }
}

// The number after `label` in a file such as /proc/self/status.
inline std::optional<uint64_t> labelled_number(const char* path, std::string_view label) {
  std::optional<uint64_t> number;
  for_each_line(path, [&](std::string_view line) {
    if (take_word(line) == label) number = number_in(line);
    return !number;
  });
  return number;
}

// For a folder of threads or of descriptors. False if it cannot be read.
template <typename Visit>
bool for_each_numbered_entry(const char* path, Visit visit) {
  const File folder(path, O_RDONLY | O_DIRECTORY);
  alignas(dirent64) std::array<char, 4096> buffer;
  for (;;) {
    const long count = kernel(SYS_getdents64, folder.descriptor(), buffer.data(), buffer.size());
    if (count <= 0) return count == 0;
    for (long at = 0; at < count; at += reinterpret_cast<const dirent64&>(buffer[at]).d_reclen) {
      const std::string_view name = &buffer[at + offsetof(dirent64, d_name)];
      if (!name.starts_with('.')) visit(static_cast<int>(number_in(name)));
    }
  }
}

}  // namespace whofreed
