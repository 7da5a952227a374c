#include "common/pools/name_index.h"

#include "common/elf/gnu_hash.h"

namespace whofreed::pools {

NameIndex::NameIndex(std::span<const Pool> pools) {
  for (const Pool& pool : pools) {
    for (const Signature& function : pool.functions) {
      if (!function.offset) targets_.emplace_back(pool, function);
    }
  }
  for (const Target& target : targets_) {
    leading_names_[elf::gnu_hash(target.leading()) % leading_names_.size()] = true;
    if (target.is_symbol()) add_probe(target.function->name, &target);
    for (std::string& symbol : target.class_symbols()) add_probe(std::move(symbol), nullptr);
  }
}

void NameIndex::add_probe(std::string symbol, const Target* target) {
  const uint32_t hash = elf::gnu_hash(symbol);
  probes_.push_back({std::move(symbol), hash, target});
}

void NameIndex::find_exported(const elf::ElfFile& file, bool thorough, std::vector<Candidate>& found) const {
  const elf::SymbolTable exported = file.symbols(SHT_DYNSYM);
  const elf::GnuHashTable table(file.contents<uint32_t>(file.section_of_type(SHT_GNU_HASH)));
  const size_t found_before = found.size();
  bool must_scan = thorough || !table.exists();
  for (auto probe = probes_.begin(); probe != probes_.end() && !must_scan; ++probe) {
    table.find(probe->hash, [&](size_t index) {
      if (index >= exported.symbols.size() || exported.name_of(exported.symbols[index]) != probe->symbol)
        return;
      const Elf64_Sym& entry = exported.symbols[index];
      if (probe->target == nullptr) {
        must_scan = true;
      } else if (elf::is_defined_function(entry)) {
        found.push_back({probe->target, probe->symbol, &entry, true});
      }
    });
  }
  if (!must_scan) return;
  found.resize(found_before);
  scan(exported, true, found);
}

void NameIndex::scan(const elf::SymbolTable& table, bool is_exported, std::vector<Candidate>& found) const {
  const std::string_view names(table.names.data(), table.names.size());
  for (const Elf64_Sym& entry : table.symbols) {
    if (!elf::is_defined_function(entry) || entry.st_name >= names.size()) continue;
    const std::string_view leading = leading_name(names.substr(entry.st_name));
    if (!leading_names_[elf::gnu_hash(leading) % leading_names_.size()]) continue;
    const std::string_view symbol = table.name_of(entry);
    for (const Target& target : targets_) {
      if (target.leading() == leading) compare({&target, symbol, &entry, is_exported}, found);
    }
  }
}

void NameIndex::compare(Candidate candidate, std::vector<Candidate>& found) {
  const Target& target = *candidate.target;
  const std::string_view wanted = target.function->name;
  if (!candidate.symbol.starts_with(wanted) && !target.may_be_source_of(candidate.symbol)) return;
  const auto [base, part] = split_symbol(candidate.symbol);
  if (part == Part::Cold) return;
  if (base != wanted && candidate.symbol != wanted) {
    const SourceName source = source_name_of(base);
    if (!target.is_source_name() || !target.names(source)) return;
    candidate.fit = fit_of(*target.function, source);
  }
  found.push_back(candidate);
}

}  // namespace whofreed::pools
