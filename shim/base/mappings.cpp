#include "shim/base/mappings.h"

#include <charconv>

#include "shim/base/kernel.h"

namespace whofreed {
namespace {

// A line is "start-end permissions offset device inode   name".
Mapping parse(std::string_view line) {
  Mapping mapping;
  const char* dash = std::from_chars(line.begin(), line.end(), mapping.start, 16).ptr;
  std::from_chars(dash + 1, line.end(), mapping.end, 16);
  line.remove_prefix(std::min(line.find_first_of("/["), line.size()));
  if (constexpr std::string_view kDeleted = " (deleted)"; line.ends_with(kDeleted))
    line.remove_suffix(kDeleted.size());
  mapping.name << line;
  return mapping;
}

}  // namespace

std::optional<Mapping> mapping_at(uintptr_t address) {
  // /proc/self is empty once the first thread has exited.
  const File maps("/proc/thread-self/maps", O_RDONLY);
  if (!maps.is_open()) return std::nullopt;
  std::array<char, 2048> buffer{};
  Path line;
  while (const size_t count = maps.read(buffer)) {
    for (const char letter : std::string_view(buffer.data(), count)) {
      if (letter != '\n') {
        line << letter;
        continue;
      }
      uintptr_t end = 0;
      std::from_chars(line.view().begin() + line.view().find('-') + 1, line.view().end(), end, 16);
      if (end > address) {
        const Mapping mapping = parse(line.view());
        return mapping.contains(address) ? mapping : Mapping{};
      }
      line.clear();
    }
  }
  return Mapping{};
}

}  // namespace whofreed
