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

// Supposing that the first `hidden` words are `this` and a result pointer, which no symbol shows.
bool fits(const Signature& signature, size_t hidden, std::span<const std::string> parameters) {
  const std::span words = signature.words;
  if (hidden > words.size() || words.size() - hidden > parameters.size()) return false;
  if (signature.has_more) parameters = parameters.first(words.size() - hidden);
  return std::ranges::all_of(words.first(hidden), can_be_hidden) &&
         std::ranges::equal(words.subspan(hidden), parameters, suits, {}, kind_of);
}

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
  const auto fits_with = [&](size_t hidden) { return fits(signature, hidden, function.parameters); };
  if (!contains(without_templates(canonical(function.name)), "::")) {
    if (fits_with(0)) return 0;
    return fits_with(1) ? 1 : kMisfit;
  }
  // Nor does a symbol show whether a scope is a class. Most pools are.
  for (const size_t hidden : {1, 2}) {
    if (fits_with(hidden) && signature.words[hidden - 1] == Word::Pool) return 0;
  }
  if (fits_with(1)) return 1;
  return fits_with(0) || fits_with(2) ? 2 : kMisfit;
}

}  // namespace whofreed::pools
