#include "common/elf/debug_file.h"

#include <array>
#include <cstring>

#include "common/elf/paths.h"

namespace whofreed::elf {
namespace {

constexpr auto kCrcTable = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit) table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xedb88320;
  }
  return table;
}();

uint32_t crc32(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (const char byte : bytes) crc = crc >> 8 ^ kCrcTable[static_cast<uint8_t>(crc ^ byte)];
  return ~crc;
}

// A name, and the file's CRC at the end.
std::span<const char> link_section_of(const ElfFile& module) {
  return module.contents<char>(module.section_named(".gnu_debuglink"));
}

}  // namespace

std::string path_by_build_id(std::string_view root, std::string_view build_id) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const unsigned char byte : build_id) digits += {kDigits[byte / 16], kDigits[byte % 16]};
  return std::string(root).append("/.build-id/").append(digits.insert(2, "/")).append(".debug");
}

std::string_view debug_link_of(const ElfFile& module) { return string_at(link_section_of(module), 0); }

std::vector<std::string> debug_file_places(const ElfFile& module, std::string_view path,
                                           std::string_view root) {
  std::vector<std::string> places;
  if (!module.build_id().empty()) places.push_back(path_by_build_id(root, module.build_id()));
  if (const std::string_view name = debug_link_of(module); !name.empty()) {
    const std::string real = link_target(path);
    const std::string folder(folder_of(real));
    for (std::string place : {folder, folder + ".debug/", std::string(root) + folder})
      places.push_back(place.append(name));
  }
  return places;
}

bool is_debug_file_of(const ElfFile& debug, const ElfFile& module) {
  if (!module.build_id().empty()) return debug.build_id() == module.build_id();
  const std::span link = link_section_of(module);
  uint32_t crc = 0;
  if (link.size() < sizeof crc) return false;
  std::memcpy(&crc, link.last(sizeof crc).data(), sizeof crc);
  return crc == crc32(debug.file().bytes());
}

std::unique_ptr<ElfFile> find_debug_file(const ElfFile& module, std::string_view path) {
  for (const std::string& place : debug_file_places(module, path, kDebugRoot)) {
    auto debug = std::make_unique<ElfFile>(place.c_str());
    // Addresses from another build would have the wrong code patched.
    if (debug->section_of_type(SHT_SYMTAB) != nullptr && is_debug_file_of(*debug, module)) return debug;
  }
  return nullptr;
}

}  // namespace whofreed::elf
