#include "common/elf/function_extent.h"

namespace whofreed::elf {
namespace {

// These are .eh_frame_hdr and .eh_frame as linkers for x86-64 write them; other encodings are not read.
constexpr std::string_view kUsualEncodings = "\x01\x1b\x03\x3b";
constexpr uint64_t kIndexHeaderBytes = 12;

struct IndexEntry {
  int32_t start;  // both from the start of the index
  int32_t frame;
};

struct FrameHeader {
  uint32_t length;
  uint32_t common_entry;
  int32_t start;  // from this field
  uint32_t size;
};

Extent by_unwind_tables(const ElfFile& file, uint64_t address) {
  const Elf64_Shdr* index = file.section_named(".eh_frame_hdr");
  const Elf64_Shdr* frames = file.section_named(".eh_frame");
  const std::span bytes = file.contents<char>(index);
  if (frames == nullptr || bytes.size() < kIndexHeaderBytes ||
      !std::string_view(bytes.data(), bytes.size()).starts_with(kUsualEncodings))
    return {};
  const std::span entries =
      file.file().array<IndexEntry>(index->sh_offset + kIndexHeaderBytes, bytes.size() - kIndexHeaderBytes);
  const auto after = std::partition_point(entries.begin(), entries.end(), [&](const IndexEntry& entry) {
    return index->sh_addr + entry.start <= address;
  });
  if (after == entries.begin()) return {};
  const uint64_t start = index->sh_addr + after[-1].start;
  const uint64_t frame_address = index->sh_addr + after[-1].frame;
  const std::span frame = file.file().array<FrameHeader>(frame_address - frames->sh_addr + frames->sh_offset,
                                                         sizeof(FrameHeader));
  if (frame.empty() || frame_address + offsetof(FrameHeader, start) + frame[0].start != start) return {};
  return address - start < frame[0].size ? Extent{start, frame[0].size} : Extent{};
}

}  // namespace

Extent function_around(const ElfFile& file, uint64_t address) {
  if (const Extent extent = by_unwind_tables(file, address); extent.size != 0) return extent;
  for (const uint32_t type : {SHT_SYMTAB, SHT_DYNSYM}) {
    for (const Elf64_Sym& symbol : file.symbols(type).symbols) {
      if (is_defined_function(symbol) && address - symbol.st_value < symbol.st_size)
        return {symbol.st_value, symbol.st_size};
    }
  }
  return {address, 0};
}

}  // namespace whofreed::elf
