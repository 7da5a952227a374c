#pragma once

#include <elf.h>
#include <link.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace whofreed {

// An ELF file's segments as they lie in memory.
struct Image {
  uintptr_t bias = 0;
  std::span<const Elf64_Phdr> segments;  // empty if they could not be found

  static Image of(const link_map& object);
  // `header` is the start of the file, wherever that is mapped.
  static Image with_header(uintptr_t header, uintptr_t bias);

  [[nodiscard]] const Elf64_Phdr* segment(uint32_t type) const;
  // 0 if there is no such segment.
  [[nodiscard]] uintptr_t segment_address(uint32_t type) const;
  [[nodiscard]] uintptr_t start() const;
  [[nodiscard]] uintptr_t end() const;
  // Where the segments first leave out a page, or else end().
  [[nodiscard]] uintptr_t first_hole() const;
  // The first loaded segment that ends above `address`; null if there is none.
  [[nodiscard]] const Elf64_Phdr* loaded_at(uintptr_t address) const;
  [[nodiscard]] int protection_at(uintptr_t address) const;
  [[nodiscard]] std::string_view build_id() const;
};

int protection_of(const Elf64_Phdr& segment);

}  // namespace whofreed
