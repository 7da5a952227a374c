#include "analyzer/pools/guess.h"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "common/pools/overloads.h"
#include "common/pools/text.h"

namespace whofreed::report {
namespace {

using pools::TypeKind;
using trace::PoolRole;

struct Verbs {
  PoolRole role;
  bool are_sure;
  std::string_view list;
};

constexpr std::array kVerbs{
    Verbs{PoolRole::Alloc, true, " alloc allocate malloc palloc "},
    Verbs{PoolRole::Alloc, false, " get take acquire obtain borrow new "},
    Verbs{PoolRole::Free, true, " free dealloc deallocate pfree "},
    Verbs{PoolRole::Free, false, " put give release return recycle delete "},
    Verbs{PoolRole::Realloc, true, " realloc reallocate "},
    Verbs{PoolRole::Reset, false, " reset clear "},
};

bool is_floating(std::string_view type) { return pools::kind_of(type) == TypeKind::Floating; }
bool is_pointer(std::string_view type) { return type.ends_with('*'); }
bool is_raw(std::string_view type) { return type == "void*" || type.ends_with("char*"); }
bool is_object(std::string_view type) { return pools::kind_of(type) == TypeKind::Pointer && !is_raw(type); }
bool is_place(std::string_view type) { return type == "void**" || type == "void*&"; }
bool is_long(std::string_view type) { return type == "long" || type.ends_with(" long"); }
bool is_int(std::string_view type) { return type == "int" || type == "unsigned int"; }

// Empty if the parameters do not suit the role.
std::vector<std::string_view> arguments_for(PoolRole role, const std::vector<std::string>& types,
                                            bool is_member) {
  std::vector<std::string_view> words(types.size(), "_");
  const auto assign = [&](std::string_view word, auto suits) {
    for (size_t index = 0; index < types.size(); ++index) {
      if (words[index] != "_" || !suits(types[index])) continue;
      words[index] = word;
      return true;
    }
    return false;
  };
  while (assign("float", is_floating)) continue;
  if ((role == PoolRole::Free || role == PoolRole::Realloc) && !assign("ptr", is_raw)) {
    if (!is_member && std::ranges::count_if(types, is_pointer) > 1) assign("pool", is_pointer);
    if (!assign("ptr", is_pointer)) return {};
  }
  if (role == PoolRole::Alloc) assign("*ptr", is_place);
  const bool needs_size = role == PoolRole::Realloc || (role == PoolRole::Alloc && !types.empty());
  if (needs_size && !assign("size", is_long) && !assign("size32", is_int)) return {};
  if (is_member) {
    words.insert(words.begin(), "pool");
  } else if (!types.empty() && words[0] == "_" && is_object(types[0])) {
    words[0] = "pool";
  }
  return words;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  const auto at = [&](size_t index) {
    return index < name.size() ? static_cast<unsigned char>(name[index]) : 0;
  };
  std::vector<std::string> words;
  for (size_t index = 0; index < name.size(); ++index) {
    if (std::isalnum(at(index)) == 0) continue;
    const bool is_hump = std::isupper(at(index)) != 0 &&
                         (std::isupper(at(index - 1)) == 0 || std::islower(at(index + 1)) != 0);
    if (is_hump || std::isalnum(at(index - 1)) == 0) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(at(index)));
  }
  return words;
}

std::optional<Guess> guess_role(const DefinedFunction& function) {
  const std::string name = pools::canonical(function.source.name);
  const std::string scope = name.substr(0, own_name_start(name));
  const std::string own = name.substr(scope.size());
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (!pools::is_identifier(own) || scope.starts_with("std::") || scope.starts_with("__gnu_cxx::") ||
      !std::all_of(name.begin(), name.end(), is_plain))
    return {};
  std::vector<std::string> words = words_of(own);
  for (const Verbs& verbs : kVerbs) {
    const auto verb = std::find_if(words.begin(), words.end(),
                                   [&](auto& word) { return pools::contains(verbs.list, ' ' + word + ' '); });
    if (verb == words.end()) continue;
    words.erase(verb);
    Guess guess{scope + fmt::to_string(fmt::join(words, "_")), verbs.role, verbs.are_sure, name};
    if (!function.source.is_mangled) return guess;
    // A symbol does not say whether a scope is a class. Namespaces are seldom capitalised, and never
    // templates.
    const std::string_view outer(scope.data(), scope.empty() ? 0 : scope.size() - 2);
    const std::string_view inner = outer.substr(own_name_start(outer));
    const bool is_member = inner.find_first_of("<ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string_view::npos ||
                           (!inner.empty() && names_a_pool(inner));
    guess.words = arguments_for(verbs.role, function.source.parameters, is_member);
    if (!guess.words.empty()) return guess;
    break;
  }
  return {};
}

bool names_a_pool(std::string_view name) {
  constexpr std::string_view kNouns = " pool arena allocator heap slab buddy mempool freelist zone ";
  return std::ranges::any_of(words_of(name),
                             [&](auto& word) { return pools::contains(kNouns, ' ' + word + ' '); });
}

}  // namespace whofreed::report
