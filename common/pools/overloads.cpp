#include "common/pools/overloads.h"

#include "common/pools/text.h"

namespace whofreed::pools {
namespace {

bool suits(Word word, TypeKind kind) {
  if ((word == Word::Float) != (kind == TypeKind::Floating)) return false;
  if (word == Word::Size || word == Word::Count) return kind != TypeKind::Pointer;
  return word != Word::Place || kind != TypeKind::Integer;
}

bool can_be_hidden(Word word) { return word == Word::Pool || word == Word::Other || word == Word::Place; }

}  // namespace

TypeKind kind_of(std::string_view type) {
  if (type.ends_with('*') || type.ends_with('&') || contains(type, "(*)")) return TypeKind::Pointer;
  if (type == "float" || type == "double") return TypeKind::Floating;
  consume(type, "unsigned ");
  for (const std::string_view integer : {"long", "long long", "int", "short", "char", "signed char"}) {
    if (type == integer) return TypeKind::Integer;
  }
  return TypeKind::Other;
}

int fit_of(const Signature& signature, const SourceName& function) {
  if (!function.is_mangled) return 0;
  // A symbol shows neither `this` nor a result pointer, nor whether its scope is a class.
  const std::span words = signature.words;
  const bool has_scope = contains(without_templates(canonical(function.name)), "::");
  const size_t hidden = words.size() - function.parameters.size();
  if (hidden > (has_scope ? 2 : 1) || !std::ranges::all_of(words.first(hidden), can_be_hidden) ||
      !std::ranges::equal(words.subspan(hidden), function.parameters, suits, {}, kind_of))
    return kMisfit;
  const bool names_instance = hidden > 0 && words[hidden - 1] == Word::Pool;
  if (has_scope && (names_instance || hidden == 1)) return names_instance ? 0 : 1;
  return hidden == 0 && !has_scope ? 0 : 2;
}

}  // namespace whofreed::pools
