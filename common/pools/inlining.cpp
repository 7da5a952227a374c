#include "common/pools/inlining.h"

#include <set>

#include "common/elf/debug_file.h"
#include "common/elf/dwarf_functions.h"
#include "common/pools/names.h"

namespace whofreed::pools {
namespace {

std::string last_part_of(const std::string& name) { return name.substr(name.rfind(':') + 1); }

// Goes by names, since each unit that includes a header has entries of its own for its functions.
class CopySearch {
 public:
  explicit CopySearch(std::span<const std::string_view> symbols) {
    for (const std::string_view symbol : symbols) {
      const std::string_view base = split_symbol(symbol).base;
      const std::string name = without_templates(source_name_of(base).name);
      const size_t split = name.rfind("::");
      subjects_.push_back(
          {base, last_part_of(name), split != std::string::npos ? last_part_of(name.substr(0, split)) : ""});
    }
  }

  std::vector<Inlining> run(const elf::ElfFile& file) {
    elf::for_each_dwarf_function(file, [&](const elf::DwarfFunction& function) {
      for (Subject& subject : subjects_) {
        if (!function.symbol.empty() && subject.is(function)) subject.name.clear();
      }
    });
    // An entry may refer to a later one, so only a pass that learns of none has seen them all.
    size_t known = 0;
    do {
      known = instances_.size();
      answers_.assign(subjects_.size(), Inlining::Unknown);
      if (!elf::for_each_dwarf_function(file, [&](const elf::DwarfFunction& function) { visit(function); }))
        return std::vector(subjects_.size(), Inlining::Unknown);
    } while (instances_.size() != known);
    return answers_;
  }

 private:
  struct Subject {
    std::string_view symbol;
    // Without scopes and template arguments. Empty if its entries have the symbol.
    std::string name;
    std::string scope;  // the innermost

    [[nodiscard]] bool is(const elf::DwarfFunction& function) const {
      if (!function.symbol.empty())
        return function.symbol.starts_with(symbol) && split_symbol(function.symbol).base == symbol;
      return !name.empty() && function.name.starts_with(name) && without_templates(function.name) == name &&
             (function.owner.empty() || without_templates(function.owner) == scope);
    }
  };

  struct Scope {
    size_t depth;
    bool is_subject;
  };

  [[nodiscard]] bool is_instance(const elf::DwarfFunction& function, size_t subject) const {
    return instances_.contains({function.origin, subject}) || subjects_[subject].is(function);
  }

  void visit(const elf::DwarfFunction& function) {
    while (!scopes_.empty() && scopes_.back().depth >= function.depth) scopes_.pop_back();
    bool is_subject = false;
    for (size_t subject = 0; subject < subjects_.size(); ++subject) {
      if (!is_instance(function, subject)) continue;
      is_subject = true;
      Inlining& answer = answers_[subject];
      if (!function.is_inlined_copy) {
        instances_.emplace(function.offset, subject);
        if (function.has_code && answer == Inlining::Unknown) answer = Inlining::None;
      } else if (scopes_.empty() || !scopes_.back().is_subject) {
        answer = Inlining::Some;
      }
    }
    if (!function.is_inlined_copy) scopes_.push_back({function.depth, is_subject});
  }

  std::vector<Subject> subjects_;
  std::vector<Inlining> answers_;
  std::set<std::pair<uint64_t, size_t>> instances_;  // the offsets of entries, with their subjects
  std::vector<Scope> scopes_;                        // the functions around the entry
};

}  // namespace

std::vector<Inlining> inlining_of(std::span<const std::string_view> symbols, const elf::ElfFile& file,
                                  std::string_view path) {
  const auto debug =
      file.section_named(".debug_info") == nullptr ? elf::find_debug_file(file, path) : nullptr;
  return CopySearch(symbols).run(debug != nullptr ? *debug : file);
}

}  // namespace whofreed::pools
