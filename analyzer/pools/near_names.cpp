#include "analyzer/pools/near_names.h"

#include <optional>

#include "analyzer/pools/functions.h"
#include "common/pools/text.h"

namespace whofreed::report {
namespace {

constexpr size_t kMostNames = 5;

std::string compared_name(std::string_view source) {
  return pools::without_templates(pools::canonical(source));
}

struct Name {
  explicit Name(std::string_view name)
      : whole(name), scope(name.substr(0, own_name_start(name))), own(name.substr(scope.size())) {}

  std::string_view whole;
  std::string_view scope;
  std::string_view own;
};

std::optional<size_t> typos_between(std::string_view wanted, std::string_view name) {
  const size_t limit = std::clamp<size_t>(wanted.size() / 4, 1, 3);
  if (std::max(wanted.size(), name.size()) - std::min(wanted.size(), name.size()) > limit) return {};
  const size_t typos = pools::edit_distance(wanted, name);
  return typos <= limit ? std::optional(typos) : std::nullopt;
}

// Typing mistakes come first, then scopes left out, a longer name, and other members of the class.
std::optional<size_t> distance(const Name& wanted, const Name& name) {
  if (const auto typos = typos_between(wanted.whole, name.whole)) return typos;
  const auto own_typos = typos_between(wanted.own, name.own);
  if (own_typos && name.scope.ends_with(wanted.scope)) return 4 + *own_typos;
  if (wanted.scope == name.scope && wanted.own.size() > 3 && pools::contains(name.own, wanted.own))
    return 8 + name.own.size();
  if (!wanted.scope.empty() && name.scope.ends_with(wanted.scope))
    return 100 + pools::edit_distance(wanted.own, name.own);
  return {};
}

}  // namespace

RankedNames NameSearch::near(std::string_view wanted) {
  if (!functions_) {
    functions_.emplace();
    for (const auto& [symbol, source] : functions_of(module_path_))
      functions_->push_back({symbol, source.name, compared_name(source.name)});
  }
  const std::string wanted_name = compared_name(pools::source_name_of(wanted).name);
  const Name wanted_parts(wanted_name);
  const bool is_symbol = wanted.starts_with("_Z");
  RankedNames ranked;
  for (const Function& function : *functions_) {
    auto rank = distance(wanted_parts, Name(function.compared_name));
    if (!rank && is_symbol) rank = typos_between(wanted, function.symbol);
    if (rank) ranked.emplace(*rank, is_symbol ? function.symbol : function.source_name);
    if (ranked.size() > kMostNames) ranked.erase(std::prev(ranked.end()));
  }
  return ranked;
}

std::vector<std::string> nearest_of(const RankedNames& ranked) {
  std::vector<std::string> names;
  for (auto each = ranked.begin(); each != ranked.end() && names.size() < kMostNames; ++each)
    names.push_back(each->second);
  return names;
}

}  // namespace whofreed::report
