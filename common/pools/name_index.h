#pragma once

#include <bitset>

#include "common/elf/elf_file.h"
#include "common/pools/overloads.h"
#include "common/pools/target.h"

namespace whofreed::pools {

// A symbol that has a target's name. Overloads are not yet told apart.
struct Candidate {
  const Target* target;
  std::string_view symbol;
  const Elf64_Sym* entry;
  bool is_exported;
  int fit = 0;
};

// The names of all described functions, arranged so that most modules are ruled out by a few hash look-ups.
class NameIndex {
 public:
  explicit NameIndex(std::span<const Pool> pools);

  // With `thorough`, reads all of .dynsym even if nothing hints at a match.
  void find_exported(const elf::ElfFile& file, bool thorough, std::vector<Candidate>& found) const;
  void scan(const elf::SymbolTable& table, bool is_exported, std::vector<Candidate>& found) const;

 private:
  struct Probe {
    std::string symbol;
    uint32_t hash;
    const Target* target;  // null for a symbol that only shows that a scan is worth its time
  };

  void add_probe(std::string symbol, const Target* target);
  static void compare(Candidate candidate, std::vector<Candidate>& found);

  std::vector<Target> targets_;
  std::vector<Probe> probes_;
  std::bitset<4096> leading_names_;  // hashed
};

}  // namespace whofreed::pools
