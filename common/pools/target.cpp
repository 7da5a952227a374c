#include "common/pools/target.h"

#include "common/pools/text.h"

namespace whofreed::pools {

Target::Target(const Pool& its_pool, const Signature& its_function)
    : pool(&its_pool),
      function(&its_function),
      is_symbol_(function->name.find_first_of(":<([ ") == std::string::npos) {
  // A built-in `free` means the C function, and never some C++ overload of it.
  if (is_symbol_ &&
      (pool->origin.empty() || function->name.starts_with("_Z") || !is_identifier(function->name))) {
    leading_ = leading_name(function->name);
    return;
  }
  canonical_ = canonical(function->name);
  leading_ = leading_name(canonical_);
  const std::string bare = without_templates(canonical_);
  for (const std::string_view part : split(bare, "::")) {
    if (is_identifier(part) && part != "std")
      identifiers_.push_back(joined(std::to_string(part.size()), part));
  }
}

bool Target::may_be_source_of(std::string_view symbol) const {
  // Only in Fortran has a symbol that is not mangled another name in the source.
  if (!symbol.starts_with("_Z")) return identifiers_.size() == 2 && symbol.starts_with("__");
  return is_source_name() && std::all_of(identifiers_.rbegin(), identifiers_.rend(),
                                         [&](auto& part) { return contains(symbol, part); });
}

bool Target::names(const SourceName& source) const {
  const std::string name = canonical(source.name);
  if (name == canonical_ || without_templates(name) == canonical_) return true;
  // The class's template arguments may be given without the function's.
  return name.starts_with(canonical_ + '<') && without_templates(name) == without_templates(canonical_);
}

std::vector<std::string> Target::class_symbols() const {
  if (identifiers_.size() < 2) return {};
  std::string scope;
  for (size_t index = 0; index + 1 < identifiers_.size(); ++index) scope += identifiers_[index];
  const std::string type = identifiers_.size() > 2 ? joined("N", scope, "E") : scope;
  return {"_ZTV" + type, joined("_ZN", scope, "D1Ev")};
}

}  // namespace whofreed::pools
