#include "analyzer/symbols/inflated_dwarf.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <zstd.h>

#include <array>
#include <cstring>
#include <future>
#include <system_error>
#include <vector>

namespace whofreed::report {
namespace {

constexpr std::array<std::string_view, 10> kNeededSections{
    ".debug_info", ".debug_types", ".debug_abbrev",      ".debug_line",   ".debug_line_str",
    ".debug_str",  ".debug_addr",  ".debug_str_offsets", ".debug_ranges", ".debug_rnglists"};
constexpr uint32_t kStored = 0;
constexpr uint32_t kZstd = 2;             // ELFCOMPRESS_ZSTD, which older headers lack
constexpr uint64_t kMaxInflation = 1032;  // all that zlib can do

struct DwarfSection {
  uint32_t name = 0;
  uint32_t method = kStored;
  uint64_t size = 0;
  std::span<const char> data;
};

[[noreturn]] void fail_as_damaged() { throw std::runtime_error("has damaged debug information"); }

DwarfSection read_section(const elf::ElfFile& file, const Elf64_Shdr& header, size_t name) {
  const std::span data = file.contents<char>(&header);
  if ((header.sh_flags & SHF_COMPRESSED) == 0)
    return {static_cast<uint32_t>(name), kStored, data.size(), data};
  Elf64_Chdr packed;
  if (data.size() < sizeof(packed)) fail_as_damaged();
  std::memcpy(&packed, data.data(), sizeof(packed));
  if (packed.ch_type == kStored || packed.ch_size > data.size() * kMaxInflation) fail_as_damaged();
  return {static_cast<uint32_t>(name), packed.ch_type, packed.ch_size, data.subspan(sizeof(packed))};
}

bool inflate_into(const DwarfSection& section, char* out) {
  const std::span in = section.data;
  if (section.method == kZstd)
    return ZSTD_decompress(out, section.size, in.data(), in.size()) == section.size;
  if (section.method == ELFCOMPRESS_ZLIB) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
    return decompressor && libdeflate_zlib_decompress(decompressor.get(), in.data(), in.size(), out,
                                                      section.size, nullptr) == LIBDEFLATE_SUCCESS;
  }
  if (section.method == kStored) std::copy(in.begin(), in.end(), out);
  return section.method == kStored;
}

}  // namespace

InflatedDwarf::InflatedDwarf(const elf::ElfFile& file) : memory_(nullptr, {0}) {
  std::string names(1, '\0');
  std::vector<DwarfSection> sections;
  for (const std::string_view name : kNeededSections) {
    if (const Elf64_Shdr* header = file.section_named(name)) {
      sections.push_back(read_section(file, *header, names.size()));
      names.append(name).push_back('\0');
    }
  }
  sections.push_back({0, kStored, names.size(), names});

  std::vector<Elf64_Shdr> headers(1);
  size_t size = sizeof(Elf64_Ehdr) + (1 + sections.size()) * sizeof(Elf64_Shdr);
  for (const DwarfSection& section : sections) {
    headers.push_back(
        {.sh_name = section.name, .sh_type = SHT_PROGBITS, .sh_offset = size, .sh_size = section.size});
    size += section.size;
  }
  headers.back().sh_type = SHT_STRTAB;

  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot be inflated");
  memory_ = {static_cast<char*>(start), Unmap{size}};
  madvise(start, size, MADV_HUGEPAGE);

  Elf64_Ehdr header = file.file().array<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr))[0];
  header.e_phoff = header.e_phnum = 0;
  header.e_shoff = sizeof(header);
  header.e_shnum = headers.size();
  header.e_shstrndx = headers.size() - 1;
  std::memcpy(start, &header, sizeof(header));
  std::memcpy(memory_.get() + header.e_shoff, headers.data(), headers.size() * sizeof(Elf64_Shdr));

  std::vector<std::future<bool>> inflated;
  inflated.reserve(sections.size());
  for (size_t i = 0; i < sections.size(); ++i)
    inflated.push_back(std::async(inflate_into, sections[i], memory_.get() + headers[i + 1].sh_offset));
  for (std::future<bool>& section : inflated) {
    if (!section.get()) fail_as_damaged();
  }
}

bool InflatedDwarf::is_needed_for(const elf::ElfFile& file) {
  return std::any_of(kNeededSections.begin(), kNeededSections.end(), [&](std::string_view name) {
    const Elf64_Shdr* header = file.section_named(name);
    return header != nullptr && (header->sh_flags & SHF_COMPRESSED) != 0;
  });
}

void InflatedDwarf::Unmap::operator()(char* start) const { munmap(start, size); }

}  // namespace whofreed::report
