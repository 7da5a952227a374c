#include "analyzer/gpu/device_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "analyzer/gpu/decompress.h"
#include "common/elf/elf_file.h"

namespace whofreed::report {
namespace {

constexpr std::string_view kFatBinaryMagic = "\x50\xed\x55\xba";
constexpr std::string_view kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view kCompressedBundleMagic = "CCOB";
constexpr size_t kMaxArchitectures = 64;
constexpr size_t kMaxName = 64;
constexpr size_t kMaxBundleTable = 16 << 10;

// Zero beyond the end.
template <typename T>
T number_at(std::string_view bytes, uint64_t offset) {
  T number = 0;
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof(T))
    std::memcpy(&number, bytes.data() + offset, sizeof(T));
  return number;
}

std::string_view after(std::string_view bytes, uint64_t count) {
  return bytes.substr(std::min<uint64_t>(count, bytes.size()));
}

void add(std::string_view name, Architectures& found) {
  if (name.size() <= kMaxName && found.size() < kMaxArchitectures &&
      std::count(found.begin(), found.end(), name) == 0)
    found.emplace_back(name);
}

// These three return how many of the bytes they know to be theirs.

// NVIDIA does not document the layout. The tests compare it with what nvcc was told to build.
uint64_t read_fat_binary(std::string_view bytes, Architectures& found) {
  constexpr uint16_t kPtx = 1;
  constexpr uint16_t kMachineCode = 2;
  constexpr uint32_t kSmallestEntry = 48;
  constexpr uint64_t kOneDevice = 1 << 20;
  constexpr uint64_t kOneFamily = 1 << 21;
  const auto header_size = number_at<uint16_t>(bytes, 6);
  std::string_view entries = after(bytes, header_size).substr(0, number_at<uint64_t>(bytes, 8));
  const uint64_t size = header_size + entries.size();
  while (entries.size() >= kSmallestEntry && number_at<uint32_t>(entries, 4) >= kSmallestEntry) {
    const auto kind = number_at<uint16_t>(entries, 0);
    const auto flags = number_at<uint64_t>(entries, 40);
    if (kind == kPtx || kind == kMachineCode) {
      add(fmt::format("{}_{}{}{}", kind == kPtx ? "compute" : "sm", number_at<uint32_t>(entries, 28),
                      (flags & kOneDevice) != 0 ? "a" : "", (flags & kOneFamily) != 0 ? "f" : ""),
          found);
    }
    entries = after(after(entries, number_at<uint32_t>(entries, 4)), number_at<uint64_t>(entries, 8));
  }
  return size;
}

// Each entry is an offset, a size, and an id such as "hipv4-amdgcn-amd-amdhsa--gfx803" with its length.
uint64_t read_bundle(std::string_view bytes, Architectures& found) {
  constexpr size_t kEntrySize = 24;
  uint64_t end = 0;
  std::string_view entries = after(bytes, kBundleMagic.size() + sizeof(uint64_t));
  for (auto left = number_at<uint64_t>(bytes, kBundleMagic.size()); left > 0 && entries.size() >= kEntrySize;
       --left) {
    const auto length = number_at<uint64_t>(entries, 16);
    const std::string_view id = entries.substr(kEntrySize, length);
    if (id.size() != length) break;
    const size_t name = std::min(id.find("-gfx"), id.find("-amdgcnspirv"));
    if (name != std::string_view::npos) add(id.substr(name + 1), found);
    end = std::max(end, number_at<uint64_t>(entries, 0) + number_at<uint64_t>(entries, 8));
    entries = after(entries, kEntrySize + length);
  }
  return end;
}

// Version 1 does not give its size, version 2 gives it in 4 bytes, and version 3 in 8.
uint64_t read_compressed_bundle(std::string_view bytes, Architectures& found) {
  constexpr std::array<size_t, 4> kHeaderSizes{0, 20, 24, 32};
  const auto version = number_at<uint16_t>(bytes, 4);
  const auto method = number_at<uint16_t>(bytes, 6);
  if (version == 0 || version >= kHeaderSizes.size() || method > 1) return 0;
  const std::string table =
      (method == 0 ? start_of_zlib : start_of_zstd)(after(bytes, kHeaderSizes[version]), kMaxBundleTable);
  if (!table.starts_with(kBundleMagic)) return 0;
  read_bundle(table, found);
  if (version == 1) return 0;
  return version == 2 ? number_at<uint32_t>(bytes, 8) : number_at<uint64_t>(bytes, 8);
}

uint64_t read_one(std::string_view bytes, Architectures& found) {
  if (bytes.starts_with(kFatBinaryMagic)) return read_fat_binary(bytes, found);
  if (bytes.starts_with(kBundleMagic)) return read_bundle(bytes, found);
  return bytes.starts_with(kCompressedBundleMagic) ? read_compressed_bundle(bytes, found) : 0;
}

}  // namespace

Architectures architectures_in_section(std::string_view bytes) {
  Architectures found;
  while (!bytes.empty()) bytes = after(bytes, std::max<uint64_t>(read_one(bytes, found), 1));
  return found;
}

Architectures architectures_in_file(const std::string& path, std::optional<uint64_t> address) {
  const elf::ElfFile file(path.c_str());
  const auto bytes_of = [&](const Elf64_Shdr* section) {
    const auto contents = file.contents<char>(section);
    return std::string_view(contents.data(), contents.size());
  };
  if (!address) {
    const Elf64_Shdr* cuda = file.section_named(".nv_fatbin");
    return architectures_in_section(bytes_of(cuda != nullptr ? cuda : file.section_named(".hip_fatbin")));
  }
  Architectures found;
  for (const Elf64_Shdr& section : file.sections()) {
    if ((section.sh_flags & SHF_ALLOC) != 0 && *address >= section.sh_addr)
      read_one(after(bytes_of(&section), *address - section.sh_addr), found);
  }
  return found;
}

}  // namespace whofreed::report
