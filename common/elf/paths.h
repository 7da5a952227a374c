// What std::filesystem would do, if it could run inside a program's first malloc.
#pragma once

#include <string>
#include <string_view>

namespace whofreed::elf {

inline std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// With its slash, or empty.
inline std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::string absolute_path(std::string_view path);

// Follows the last part of the path while it is a symbolic link. The result is absolute.
std::string link_target(std::string_view path);

}  // namespace whofreed::elf
