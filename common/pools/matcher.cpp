#include "common/pools/matcher.h"

#include "common/elf/debug_file.h"
#include "common/elf/function_extent.h"
#include "common/elf/paths.h"
#include "common/pools/name_index.h"
#include "common/pools/text.h"

namespace whofreed::pools {
namespace {

bool applies_to(const Pool& pool, const elf::ElfFile& file, std::string_view path) {
  if (pool.modules.empty()) return true;
  const std::string absolute = elf::absolute_path(path);
  const std::string real = elf::link_target(path);
  for (std::string_view glob : pool.modules) {
    consume(glob, "./");
    if (matches_glob(glob, file.soname())) return true;
    for (const std::string& name : {absolute, real}) {
      if (contains(glob, "/") ? matches_glob(glob, name) || matches_glob(joined("*/", glob), name)
                              : matches_glob(glob, elf::file_name_of(name)))
        return true;
    }
  }
  return false;
}

// Of overloads, those that fit best. The only one of its name need not fit, so that users may leave out
// trailing arguments; a built-in description that does not fit was written for another version.
bool is_chosen(const Candidate& candidate, std::span<const Candidate> all) {
  if (candidate.fit == 0) return true;
  if (candidate.target->pool->origin.empty()) return false;
  const auto parameters = [](const Candidate& each) {
    return source_name_of(split_symbol(each.symbol).base).parameters.size();
  };
  return std::none_of(all.begin(), all.end(), [&](const Candidate& other) {
    return other.target == candidate.target &&
           (other.fit < candidate.fit ||
            (candidate.fit == kMisfit && parameters(other) != parameters(candidate)));
  });
}

void add_once(Match match, std::vector<Match>& matches) {
  const auto is_same = [&](const Match& other) {
    return other.pool == match.pool && other.address == match.address;
  };
  if (std::none_of(matches.begin(), matches.end(), is_same)) matches.push_back(std::move(match));
}

void add_named(const elf::ElfFile& file, std::span<const Candidate> candidates, std::vector<Match>& matches) {
  for (int fit = 0; fit <= kMisfit; ++fit) {
    for (const Candidate& candidate : candidates) {
      if (candidate.fit != fit || !is_chosen(candidate, candidates)) continue;
      const Signature* function = candidate.target->function;
      const Elf64_Sym& entry = *candidate.entry;
      add_once({.pool = candidate.target->pool,
                .function = function,
                .symbol = std::string(candidate.symbol),
                .address = entry.st_value,
                .size = entry.st_size,
                .is_clone =
                    candidate.symbol != function->name && split_symbol(candidate.symbol).part == Part::Clone,
                // Templates and inline functions are weak, and inlined for all that they are exported.
                .is_interposable = candidate.is_exported && file.is_shared_library() &&
                                   ELF64_ST_BIND(entry.st_info) != STB_WEAK},
               matches);
    }
  }
}

void add_offsets(const elf::ElfFile& file, const Pool& pool, std::vector<Match>& matches) {
  for (const Signature& function : pool.functions) {
    if (!function.offset || !file.has_code_at(*function.offset)) continue;
    // An offset into the middle of a function was taken from another build.
    const elf::Extent extent = elf::function_around(file, *function.offset);
    if (extent.start == *function.offset)
      add_once({.pool = &pool, .function = &function, .address = extent.start, .size = extent.size}, matches);
  }
}

}  // namespace

struct Matcher::Index {
  std::span<const Pool> pools;
  NameIndex names;
};

Matcher::Matcher(std::span<const Pool> pools) : index_(new Index{pools, NameIndex(pools)}) {}
Matcher::~Matcher() = default;

std::vector<Match> Matcher::find_in(const elf::ElfFile& file, std::string_view path) const {
  if (file.sections().empty()) return {};

  std::vector<Match> matches;
  std::vector<const Pool*> excluded;
  bool thorough = false;
  for (const Pool& pool : index_->pools) {
    if (applies_to(pool, file, path)) {
      thorough |= pool.was_asked_for;
      add_offsets(file, pool, matches);
    } else {
      excluded.push_back(&pool);
    }
  }

  std::vector<Candidate> candidates;
  index_->names.find_exported(file, thorough, candidates);
  const elf::SymbolTable all_symbols = file.symbols(SHT_SYMTAB);
  index_->names.scan(all_symbols, false, candidates);
  const size_t own_candidates = candidates.size();
  const auto debug = thorough && all_symbols.symbols.empty() ? elf::find_debug_file(file, path) : nullptr;
  if (debug != nullptr) index_->names.scan(debug->symbols(SHT_SYMTAB), false, candidates);

  // A library's debug file shows internals, such as a private malloc, that nobody asked about.
  const auto is_default = [](const Candidate& candidate) { return !candidate.target->pool->was_asked_for; };
  candidates.erase(std::remove_if(candidates.begin() + own_candidates, candidates.end(), is_default),
                   candidates.end());
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return std::find(excluded.begin(), excluded.end(), candidate.target->pool) != excluded.end();
  });
  add_named(file, candidates, matches);
  return matches;
}

}  // namespace whofreed::pools
