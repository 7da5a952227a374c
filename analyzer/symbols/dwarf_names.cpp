#include "analyzer/symbols/dwarf_names.h"

#include <dwarf.h>
#include <fmt/format.h>

#include <optional>
#include <vector>

#include <algorithm>
#include "analyzer/symbols/dwarf_entries.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

// Damaged debug information can refer to itself.
constexpr int kMaxSteps = 16;

// Only the declaration lies inside its class and namespace.
Dwarf_Die declaration_of(Dwarf_Die die) {
  for (int step = 0; step < kMaxSteps; ++step) {
    auto next = follow(die, DW_AT_abstract_origin);
    if (!next) next = follow(die, DW_AT_specification);
    if (!next) break;
    die = *next;
  }
  return die;
}

Dwarf_Die unit_of(Dwarf_Die die) {
  Dwarf_Die unit{};
  dwarf_diecu(&die, &unit, nullptr, nullptr);
  return unit;
}

bool is_cpp(Dwarf_Die die) {
  Dwarf_Die unit = unit_of(die);
  const int language = dwarf_srclang(&unit);
  return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
         language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

std::string own_name(Dwarf_Die die) {
  if (const char* name = dwarf_diename(&die)) return name;
  return dwarf_tag(&die) == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
}

}  // namespace

// Entries are laid out depth first, so an entry lies within the last child that does not come after it.
std::optional<Dwarf_Die> FunctionNames::child_around(Dwarf_Die scope, Dwarf_Off offset) {
  const auto [entry, is_new] = children_.try_emplace(scope.addr);
  std::vector<Dwarf_Die>& children = entry->second;
  if (is_new) for_each_child(scope, [&](Dwarf_Die child) { children.push_back(child); });
  const auto after = std::partition_point(children.begin(), children.end(),
                                          [&](Dwarf_Die child) { return dwarf_dieoffset(&child) <= offset; });
  return after != children.begin() ? std::optional(after[-1]) : std::nullopt;
}

std::string FunctionNames::qualified_name(Dwarf_Die die) {
  const Dwarf_Off offset = dwarf_dieoffset(&die);
  std::string prefix;
  Dwarf_Die scope = unit_of(die);
  for (int step = 0; step < kMaxSteps; ++step) {
    std::optional<Dwarf_Die> holder = child_around(scope, offset);
    if (!holder || dwarf_dieoffset(&*holder) == offset) break;
    scope = *holder;
    if (dwarf_tag(&scope) != DW_TAG_lexical_block) prefix += own_name(scope) + "::";
  }
  const std::string name = own_name(die);
  constexpr std::string_view kUnnamed = "{unnamed}::";
  if (name.starts_with("operator()") && prefix.ends_with(kUnnamed)) {
    prefix.replace(prefix.size() - kUnnamed.size(), kUnnamed.size(), "{lambda}::");
  }
  return prefix + name;
}

std::string FunctionNames::type_name(Dwarf_Die typed) {
  std::string suffix;
  std::optional<Dwarf_Die> type = follow(typed, DW_AT_type);
  for (int step = 0; type && step < kMaxSteps; ++step, type = follow(*type, DW_AT_type)) {
    switch (dwarf_tag(&*type)) {
      case DW_TAG_pointer_type:
        suffix.insert(0, "*");
        break;
      case DW_TAG_reference_type:
        suffix.insert(0, "&");
        break;
      case DW_TAG_rvalue_reference_type:
        suffix.insert(0, "&&");
        break;
      case DW_TAG_const_type:
        if (step > 0) suffix.insert(0, " const");
        break;
      case DW_TAG_volatile_type:
      case DW_TAG_restrict_type:
      case DW_TAG_array_type:
        break;
      case DW_TAG_subroutine_type:
        return "{function}" + suffix;
      default:
        return qualified_name(*type) + suffix;
    }
  }
  return "void" + suffix;
}

std::string FunctionNames::parameters_of(Dwarf_Die function) {
  std::vector<std::string> types;
  const auto add = [&](Dwarf_Die child) {
    if (dwarf_tag(&child) == DW_TAG_unspecified_parameters) types.emplace_back("...");
    if (dwarf_tag(&child) == DW_TAG_formal_parameter && dwarf_hasattr(&child, DW_AT_artificial) == 0) {
      types.push_back(type_name(child));
    }
  };
  for_each_child(function, [&](Dwarf_Die child) {
    if (dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack) for_each_child(child, add);
    add(child);
  });
  return fmt::format("({})", fmt::join(types, ", "));
}

std::string_view symbol_name(Dwarf_Die function) {
  for (const unsigned name : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name}) {
    Dwarf_Attribute attribute;
    if (const char* text = dwarf_formstring(dwarf_attr_integrate(&function, name, &attribute))) return text;
  }
  return "";
}

const std::string& FunctionNames::of(Dwarf_Die function) {
  const auto [entry, is_new] = names_.try_emplace(function.addr);
  if (is_new) entry->second = built_name(function);
  return entry->second;
}

std::string FunctionNames::built_name(Dwarf_Die function) {
  const std::string_view linkage = symbol_name(function);
  if (linkage.starts_with("_Z")) return demangle(linkage);
  // GCC gives no linkage name to what is local to a file or a function, so the name has to be built.
  Dwarf_Die declaration = declaration_of(function);
  const char* plain = dwarf_diename(&declaration);
  if (plain == nullptr) return demangle(linkage);
  // An outlined OpenMP region is named after its function already.
  if (dwarf_hasattr(&declaration, DW_AT_artificial) != 0 &&
      std::string_view(plain).find('.') != std::string::npos) {
    return plain;
  }
  const std::string name = qualified_name(declaration);
  const bool has_c_linkage = name == plain && dwarf_hasattr(&declaration, DW_AT_external) != 0;
  return is_cpp(declaration) && !has_c_linkage ? name + parameters_of(declaration) : name;
}

}  // namespace whofreed::report
