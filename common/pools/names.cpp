#include "common/pools/names.h"

#include <cxxabi.h>

#include <cstdlib>
#include <optional>

#include "common/pools/text.h"

namespace whofreed::pools {
namespace {

constexpr std::string_view kAnonymous = "(anonymous namespace)::";
constexpr size_t kNone = std::string_view::npos;

int nesting_change(char letter) {
  if (letter == '<' || letter == '(' || letter == '{') return 1;
  return letter == '>' || letter == ')' || letter == '}' ? -1 : 0;
}

// Brackets and spaces mean nothing from here on.
size_t operator_start(std::string_view name) {
  constexpr std::string_view kKeyword = "operator";
  const size_t at = name.rfind(kKeyword);
  if (at == kNone || (at > 0 && is_name_letter(name[at - 1]))) return name.size();
  const size_t end = at + kKeyword.size();
  return end < name.size() && !is_name_letter(name[end]) ? at : name.size();
}

std::vector<std::string> split_parameters(std::string_view list) {
  std::vector<std::string> types;
  while (!list.empty()) {
    const size_t comma = rfind_outside(list, ',');
    types.emplace(types.begin(), trimmed(list.substr(comma + 1)));
    list = list.substr(0, comma == kNone ? 0 : comma);
  }
  return types;
}

// gfortran's symbol for a module's procedure is "__grid_MOD_resize".
struct FortranName {
  std::string_view module;
  std::string_view procedure;
};

std::optional<FortranName> fortran_name_of(std::string_view symbol) {
  constexpr std::string_view kJoint = "_MOD_";
  const size_t joint = consume(symbol, "__") ? symbol.find(kJoint) : kNone;
  if (joint == kNone) return std::nullopt;
  return FortranName{symbol.substr(0, joint), symbol.substr(joint + kJoint.size())};
}

}  // namespace

size_t rfind_outside(std::string_view text, char wanted) {
  int depth = 0;
  for (size_t at = text.size(); at-- > 0;) {
    depth += nesting_change(text[at]);
    if (depth == 0 && text[at] == wanted) return at;
  }
  return kNone;
}

SymbolParts split_symbol(std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find('@'));
  SymbolParts result{symbol.substr(0, symbol.find('.')), Part::Whole};
  bool follows_renaming = false;
  for (const std::string_view suffix : split(symbol.substr(result.base.size()), ".")) {
    if (suffix == "cold") return {result.base, Part::Cold};
    if (suffix.empty() || (follows_renaming && is_digit(suffix[0]))) continue;
    follows_renaming =
        suffix == "lto_priv" || suffix == "llvm" || suffix == "localalias" || suffix == "__uniq";
    if (!follows_renaming) result.part = Part::Clone;
  }
  return result;
}

SourceName source_name_of(std::string_view base_symbol) {
  // The demangler's use of the stack grows with the symbol.
  constexpr size_t kLongestSymbol = 1024;
  if (const std::optional<FortranName> name = fortran_name_of(base_symbol))
    return {joined(name->module, "::", name->procedure)};
  SourceName result{std::string(base_symbol)};
  if (!base_symbol.starts_with("_Z") || base_symbol.size() > kLongestSymbol) return result;
  char* demangled = abi::__cxa_demangle(result.name.c_str(), nullptr, nullptr, nullptr);
  if (demangled == nullptr) return result;
  std::string_view text = demangled;
  text = text.substr(0, text.rfind(')') + 1);
  if (const size_t open = rfind_outside(text, '('); open != kNone) {
    std::string_view name = text.substr(0, open);
    // A template's symbol has its return type.
    name.remove_prefix(rfind_outside(name.substr(0, operator_start(name)), ' ') + 1);
    result = {std::string(name), split_parameters(text.substr(open + 1, text.size() - open - 2)), true};
  }
  std::free(demangled);
  return result;
}

std::string canonical(std::string_view name) {
  std::string result;
  consume(name, "::");
  while (!name.empty()) {
    if (consume(name, kAnonymous)) continue;
    if (name.starts_with("[abi:") && contains(name, "]")) {
      name.remove_prefix(name.find(']') + 1);
      continue;
    }
    const bool parts_words =
        name.size() > 1 && !result.empty() && is_name_letter(result.back()) && is_name_letter(name[1]);
    if (name[0] != ' ' || parts_words) result += name[0];
    name.remove_prefix(1);
  }
  return result;
}

std::string without_templates(std::string_view name) {
  const size_t end = operator_start(name);
  std::string result;
  int depth = 0;
  for (const char letter : name.substr(0, end)) {
    if (letter == '<') ++depth;
    if (depth == 0) result += letter;
    if (letter == '>') --depth;
  }
  return result.append(name.substr(end));
}

std::string_view leading_name(std::string_view symbol) {
  if (!consume(symbol, "_Z")) {
    symbol = {symbol.begin(), std::find_if_not(symbol.begin(), symbol.end(), is_name_letter)};
    const std::optional<FortranName> name = fortran_name_of(symbol);
    return name ? name->module : symbol;
  }
  if (consume(symbol, "N")) symbol.remove_prefix(std::min(symbol.find_first_not_of("VKRO"), symbol.size()));
  while (consume(symbol, "12_GLOBAL__N_1") || consume(symbol, "L")) continue;
  if (symbol.starts_with('S')) return "std";
  size_t length = 0;
  for (; !symbol.empty() && is_digit(symbol[0]); symbol.remove_prefix(1))
    length = length * 10 + (symbol[0] - '0');
  if (length > 0) return symbol.substr(0, length);
  return !symbol.empty() && symbol[0] >= 'a' ? "operator" : "";
}

}  // namespace whofreed::pools
