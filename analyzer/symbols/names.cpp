#include "analyzer/symbols/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "analyzer/prose.h"
#include "common/pools/names.h"

namespace whofreed::report {
namespace {

constexpr size_t kNone = std::string_view::npos;

using Replacement = std::pair<std::string_view, std::string_view>;

template <size_t Count>
std::string respelt(std::string text, const std::array<Replacement, Count>& replacements) {
  for (const auto& [from, to] : replacements) {
    if (contains(text, from)) text = replaced(text, from, to);
  }
  return text;
}

// The length of a leading part whose brackets do not count as brackets, or 0.
size_t opaque_length(std::string_view text) {
  constexpr std::array<std::string_view, 13> kOpaque{
      "operator<=>", "operator<<=", "operator>>=", "operator<<", "operator>>", "operator<=",
      "operator>=",  "operator->",  "operator()",  "operator<",  "operator>",  "(anonymous namespace)",
      "->"};
  const auto* found =
      std::find_if(kOpaque.begin(), kOpaque.end(), [&](auto part) { return text.starts_with(part); });
  return found != kOpaque.end() ? found->size() : 0;
}

// Puts `filler` in place of each pair of `brackets` that lies within `depth` others and is not empty.
// An empty filler removes the empty pairs too.
std::string collapse(std::string_view text, std::string_view brackets, size_t depth,
                     std::string_view filler) {
  std::string result;
  size_t level = 0;
  while (!text.empty()) {
    const size_t opaque =
        !filler.empty() && text.starts_with(brackets) ? brackets.size() : opaque_length(text);
    const std::string_view token = text.substr(0, std::max<size_t>(opaque, 1));
    text.remove_prefix(token.size());
    if (token == brackets.substr(0, 1) && level++ == depth) result += filler;
    if (level <= depth) result += token;
    if (token == brackets.substr(1) && level > 0) --level;
  }
  return result;
}

// Removes the template arguments that nearly always are the defaults.
std::string without_defaults(std::string name) {
  for (const std::string_view argument :
       {", std::allocator<", ", std::char_traits<", ", std::default_delete<", ", std::less<", ", std::hash<",
        ", std::equal_to<"}) {
    for (size_t at = name.find(argument); at != kNone; at = name.find(argument, at)) {
      size_t end = at + argument.size();
      for (int level = 1; level > 0 && end < name.size(); ++end) {
        level += static_cast<int>(name[end] == '<') - static_cast<int>(name[end] == '>');
      }
      name.erase(at, end - at);
    }
  }
  return name;
}

// Rust's legacy symbols are C++ names with escapes and a hash at the end.
std::string tidy_rust(std::string name) {
  constexpr size_t kHashLength = 19;
  const size_t hash = name.rfind("::h");
  if (hash == kNone || name.size() - hash != kHashLength ||
      name.find_first_not_of("0123456789abcdef", hash + 3) != kNone) {
    return name;
  }
  name.resize(hash);
  constexpr auto kEscapes = std::to_array<Replacement>({{"_$LT$", "<"},
                                                        {"$LT$", "<"},
                                                        {"$GT$", ">"},
                                                        {"$u20$", " "},
                                                        {"$RF$", "&"},
                                                        {"$C$", ","},
                                                        {"_$u7b$", "{"},
                                                        {"$u7b$", "{"},
                                                        {"$u7d$", "}"},
                                                        {"..", "::"}});
  return respelt(std::move(name), kEscapes);
}

}  // namespace

std::string demangle(std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find('@'));
  if (symbol.starts_with("_Z")) {
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr), &std::free);
    if (!text) return std::string(symbol);
    const std::string_view name = text.get();
    return tidy_rust(std::string(name.substr(0, name.find(" [clone "))));
  }
  // OpenMP's outlined regions are functions of their own; other suffixes only mark copies and parts.
  if (!contains(symbol, "omp_") && !symbol.starts_with('.')) symbol = symbol.substr(0, symbol.find('.'));
  return pools::source_name_of(symbol).name;
}

std::string bare_name(std::string_view function) {
  constexpr auto kNoise = std::to_array<Replacement>({{"(anonymous namespace)::", ""},
                                                      {"[abi:cxx11]", ""},
                                                      {"__cxx11::", ""},
                                                      {"std::__1::", "std::"},
                                                      {" const", ""},
                                                      {" volatile", ""},
                                                      {" &&", ""},
                                                      {" &", ""}});
  const std::string name = respelt(collapse(collapse(function, "<>", 0, ""), "()", 0, ""), kNoise);
  // A return type ends at the last space, unless that is part of an operator's name.
  return name.substr(name.rfind(' ', name.find("operator")) + 1);
}

std::string plain_name(std::string_view function) {
  return function.starts_with("_Z") ? bare_name(demangle(function)) : std::string(function);
}

std::string shortened(std::string_view function, size_t limit) {
  constexpr auto kSpelling = std::to_array<Replacement>({{"__cxx11::", ""},
                                                         {"std::__1::", "std::"},
                                                         {"[abi:cxx11]", ""},
                                                         {"(anonymous namespace)::", ""},
                                                         {" >", ">"},
                                                         {", (__gnu_cxx::_Lock_policy)2", ""}});
  constexpr auto kAliases = std::to_array<Replacement>({{"std::basic_string<char>", "std::string"},
                                                        {"std::basic_string_view<char>", "std::string_view"},
                                                        {"std::basic_ostream<char>", "std::ostream"},
                                                        {"std::basic_istream<char>", "std::istream"}});
  std::string name = respelt(without_defaults(respelt(std::string(function), kSpelling)), kAliases);
  for (const size_t depth : {2, 1, 0}) {
    if (name.size() > limit) name = collapse(name, "<>", depth, "<...>");
  }
  if (name.size() > limit) name = collapse(name, "()", 0, "(...)");
  if (name.size() > limit) name = bare_name(function) + "(...)";
  return clipped(name, limit);
}

}  // namespace whofreed::report
