#include "analyzer/pools/listing.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>
#include <system_error>

#include "analyzer/pools/draft.h"
#include "analyzer/pools/near_names.h"
#include "analyzer/prose.h"
#include "common/elf/elf_file.h"
#include "common/pools/built_ins.h"
#include "common/pools/matcher.h"
#include "common/pools/pool_file.h"
#include "common/pools/text.h"

namespace whofreed::report {
namespace {

using pools::Match;
using pools::Pool;

bool has_pool(std::span<const Pool> all, std::string_view name) {
  return std::ranges::find(all, name, &Pool::name) != all.end();
}

std::string comment(std::string_view line) { return fmt::format("# {}\n", printable(line)); }

std::string_view role_of(const pools::Signature& function) {
  return pools::kRoleKeys[static_cast<size_t>(function.convention.role)];
}

std::string match_line(const Match& match) {
  const std::string name = match.symbol.empty()
                               ? match.function->name
                               : pools::source_name_of(pools::split_symbol(match.symbol).base).name;
  return comment(
      fmt::format("  {:<8}{} at {:#x}{}", role_of(*match.function), name, match.address,
                  match.is_clone ? ": a compiler's clone with other arguments, which is not hooked" : ""));
}

std::string miss_line(const pools::Signature& function, NameSearch& names) {
  const std::vector<std::string> near =
      function.offset ? std::vector<std::string>() : nearest_of(names.near(function.name));
  std::string hint = near.empty() ? "" : fmt::format("; near names: {}", fmt::join(near, ", "));
  if (!near.empty() && near[0] == function.name) hint = "; it is there, so check 'module' and the arguments";
  return comment(fmt::format("  {:<8}{} matches nothing{}", role_of(function), function.name, hint));
}

std::string pool_lines(const Pool& pool, bool is_selected, std::span<const Match> matches,
                       NameSearch& names) {
  std::string lines;
  for (const pools::Signature& function : pool.functions) {
    const size_t before = lines.size();
    for (const Match& match : matches) {
      if (match.function == &function) lines += match_line(match);
    }
    if (lines.size() == before && !pool.origin.empty()) lines += miss_line(function, names);
  }
  if (lines.empty()) return {};
  std::string remark = is_selected ? "" : fmt::format(" (needs --pools {})", pool.name);
  if (pool.is_heap &&
      std::ranges::any_of(matches, [&](auto& match) { return match.pool == &pool && match.is_interposable; }))
    remark += " (no pool where this library serves the process's heap: that is watched as the heap)";
  return comment(pool.name + remark) + lines;
}

bool is_runtime(std::string_view soname) {
  constexpr std::array kStarts{"libc.so", "ld-linux", "libstdc++.so", "libc++.so", "libc++abi.so"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return soname.starts_with(start); });
}

void require_elf(const elf::ElfFile& file, const std::string& path) {
  if (file.file().error() == ENODEV) throw std::runtime_error(path + " is not a regular file");
  if (file.file().error() != 0) throw std::system_error(file.file().error(), std::generic_category(), path);
  if (file.sections().empty())
    throw std::runtime_error(path + " is not a 64-bit ELF program or library with section headers");
}

// The selected pools, then the other built-in ones as if they had been asked for.
std::vector<Pool> with_all_built_ins(std::span<const Pool> selected) {
  std::vector<Pool> all(selected.begin(), selected.end());
  for (const pools::BuiltIn& built_in : pools::built_ins()) {
    if (!has_pool(selected, built_in.name)) all.push_back(built_in.pool(true));
  }
  return all;
}

}  // namespace

std::string list_pools(std::span<const Pool> selected) {
  const auto row = [](std::string_view name, std::string_view state, std::string_view about) {
    return printable(fmt::format("{:<20} {:<5} {}", name, state, about)) + '\n';
  };
  std::string text = row("pool", "state", "description");
  for (const Pool& pool : with_all_built_ins(selected)) {
    const std::string_view about =
        pool.origin.empty() ? pools::split(pools::find_built_in(pool.name)->text, "\n")[0].substr(2)
                            : pool.origin;
    text += row(pool.name, has_pool(selected, pool.name) ? "on" : "off", about);
  }
  return text +
         "\n--pools NAME turns one on, and --pools no-NAME off. `whofreed pools --show NAME` prints it.\n";
}

std::string built_in_text(std::string_view name) {
  if (const pools::BuiltIn* built_in = pools::find_built_in(name)) return std::string(built_in->text);
  throw std::runtime_error(fmt::format("'{}' is not a built-in pool{}", name, pools::suggest_built_in(name)));
}

std::string examine_binary(const std::string& path, std::span<const Pool> selected, size_t most_drafts) {
  const elf::ElfFile file(path.c_str());
  require_elf(file, path);
  if (is_runtime(file.soname()))
    return comment(path + " is part of the C or C++ runtime, whose allocator is watched as the heap.");
  const std::vector<Pool> all = with_all_built_ins(selected);
  const std::vector<Match> matches = pools::Matcher(all).find_in(path.c_str());
  std::string text;
  NameSearch names(path);
  for (const Pool& pool : all) text += pool_lines(pool, has_pool(selected, pool.name), matches, names);
  if (text.empty()) text = comment(fmt::format("No description matches {}.", path));

  std::set<std::string_view> described;
  for (const Match& match : matches) described.insert(pools::split_symbol(match.symbol).base);
  std::vector<DefinedFunction> functions = functions_of(path);
  std::erase_if(functions,
                [&](const DefinedFunction& function) { return described.contains(function.symbol); });
  const std::string drafts = draft_descriptions(functions, most_drafts);
  text += '\n';
  if (file.section_of_type(SHT_SYMTAB) == nullptr)
    text += comment("The file is stripped: without its debug file, only exported functions have names.");
  if (drafts.empty())
    return text + comment("No other functions look like a pool's. Its libraries were not read.");
  return text +
         comment("Drafts, guessed from names and types. Check every argument, and add every other way") +
         comment("by which blocks come or go: a wrong description gives false errors.") + drafts;
}

}  // namespace whofreed::report
