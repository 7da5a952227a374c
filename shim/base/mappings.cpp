#include "shim/base/mappings.h"

#include "shim/base/proc_files.h"

namespace whofreed {

// A line is "start-end permissions offset device inode   name".
MapsLine MapsLine::parse(std::string_view line) {
  std::string_view addresses = take_word(line);
  const uintptr_t start = number_in(take_until(addresses, '-'), 16);
  const std::string_view permissions = take_word(line);
  const auto has = [&](char letter) { return permissions.find(letter) != std::string_view::npos; };
  for (int skipped = 0; skipped < 3; ++skipped) take_word(line);
  constexpr std::string_view kDeleted = " (deleted)";
  const bool is_deleted = line.ends_with(kDeleted);
  if (is_deleted) line.remove_suffix(kDeleted.size());
  return {{start, number_in(addresses, 16)}, has('r'), has('w'), has('x'), has('s'), is_deleted, line};
}

std::optional<Mapping> mapping_at(uintptr_t address) {
  Mapping found;
  const bool is_read = for_each_line(kMapsFile, [&](std::string_view text) {
    const MapsLine line = MapsLine::parse(text);
    if (line.contains(address)) found = {line, Path(line.name), line.is_deleted};
    return line.end <= address;
  });
  return is_read ? std::optional(found) : std::nullopt;
}

}  // namespace whofreed
