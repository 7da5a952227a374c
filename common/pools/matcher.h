#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/elf/elf_file.h"
#include "common/pools/description.h"

namespace whofreed::pools {

struct Match {
  const Pool* pool = nullptr;
  const Signature* function = nullptr;
  std::string symbol;    // empty for an offset
  uint64_t address = 0;  // in the file
  uint64_t size = 0;     // 0 if it is not known
  // .isra, .constprop or .part: has other arguments, and takes calls away from the original.
  bool is_clone = false;
  bool is_interposable = false;  // exported from a shared library
};

// Finds the described functions in ELF files.
class Matcher {
 public:
  // `pools` must outlive it.
  explicit Matcher(std::span<const Pool> pools);
  ~Matcher();

  // Each address once for each pool. Nothing if the file is not ELF.
  [[nodiscard]] std::vector<Match> find_in(const elf::ElfFile& file, std::string_view path) const;
  [[nodiscard]] std::vector<Match> find_in(const char* path) const {
    return find_in(elf::ElfFile(path), path);
  }

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

}  // namespace whofreed::pools
