#include "common/elf/paths.h"

#include <unistd.h>

#include <array>
#include <climits>

namespace whofreed::elf {

std::string absolute_path(std::string_view path) {
  std::array<char, PATH_MAX> folder;
  if (path.starts_with('/') || getcwd(folder.data(), folder.size()) == nullptr) return std::string(path);
  if (path.starts_with("./")) path.remove_prefix(2);
  std::string result = folder.data();
  if (!result.ends_with('/')) result += '/';
  return result.append(path);
}

std::string link_target(std::string_view path) {
  constexpr int kMostLinks = 40;
  std::string result = absolute_path(path);
  std::array<char, PATH_MAX> target;
  for (int links = 0; links < kMostLinks; ++links) {
    const ssize_t length = readlink(result.c_str(), target.data(), target.size());
    if (length <= 0) break;
    result.resize(target[0] == '/' ? 0 : folder_of(result).size());
    result.append(target.data(), length);
  }
  return result;
}

}  // namespace whofreed::elf
