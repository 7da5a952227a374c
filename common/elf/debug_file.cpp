#include "common/elf/debug_file.h"

#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "common/elf/paths.h"

namespace whofreed::elf {
namespace {

constexpr const char* kDebugRoot = "/usr/lib/debug";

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

std::string path_by_build_id(std::string_view build_id) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const unsigned char byte : build_id) digits += {kDigits[byte / 16], kDigits[byte % 16]};
  return kDebugRoot + ("/.build-id/" + digits.insert(2, "/")) + ".debug";
}

// Addresses from another build would have the wrong code patched.
bool is_same_build(const ElfFile& debug, std::string_view build_id, std::span<const char> link) {
  if (!build_id.empty()) return debug.build_id() == build_id;
  uint32_t crc = 0;
  if (link.size() < sizeof crc) return false;
  std::memcpy(&crc, link.last(sizeof crc).data(), sizeof crc);
  return crc == crc32(debug.file().bytes());
}

}  // namespace

std::unique_ptr<ElfFile> find_debug_file(const ElfFile& module, std::string_view path) {
  const std::string_view build_id = module.build_id();
  const std::span link = module.contents<char>(module.section_named(".gnu_debuglink"));
  std::vector<std::string> candidates;
  if (!build_id.empty()) candidates.push_back(path_by_build_id(build_id));
  if (const std::string_view name = string_at(link, 0); !name.empty()) {
    const std::string real = link_target(path);
    const std::string folder(folder_of(real));
    for (std::string place : {folder, folder + ".debug/", kDebugRoot + folder})
      candidates.push_back(place.append(name));
  }
  for (const std::string& candidate : candidates) {
    auto debug = std::make_unique<ElfFile>(candidate.c_str());
    if (debug->section_of_type(SHT_SYMTAB) != nullptr && is_same_build(*debug, build_id, link)) return debug;
  }
  return nullptr;
}

}  // namespace whofreed::elf
