#include "analyzer/pools/draft.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "analyzer/pools/guess.h"
#include "common/pools/built_ins.h"
#include "common/pools/pool_file.h"
#include "common/pools/text.h"

namespace whofreed::report {
namespace {

using trace::PoolRole;
using Family = std::vector<Guess>;

// Beside an "alloc", a "get" is something else.
void drop_doubtful(Family& family) {
  std::set<PoolRole> sure;
  for (const Guess& guess : family) {
    if (guess.is_sure_verb) sure.insert(guess.role);
  }
  std::erase_if(family, [&](const Guess& guess) { return !guess.is_sure_verb && sure.contains(guess.role); });
}

// Zero for what is no pool.
int likelihood(const Family& family) {
  int total = names_a_pool(pools::without_templates(family[0].family)) ? 3 : 0;
  for (const PoolRole role : {PoolRole::Alloc, PoolRole::Free}) {
    int best = 0;
    for (const Guess& guess : family) {
      if (guess.role == role) best = std::max(best, guess.is_sure_verb ? 2 : 1);
    }
    if (best == 0) return 0;
    total += best;
  }
  return total;
}

std::string signature_of(const Guess& guess) {
  constexpr std::array<std::string_view, 4> kUsualArguments{"size", "ptr", "ptr, size", ""};
  if (!guess.words.empty()) return fmt::format("\"{}({})\"", guess.name, fmt::join(guess.words, ", "));
  const std::string_view rest = kUsualArguments[static_cast<size_t>(guess.role)];
  const bool has_instance = rest.empty() || names_a_pool(guess.family);
  return fmt::format("\"{}({}{}{})\"", guess.name, has_instance ? "pool" : "",
                     has_instance && !rest.empty() ? ", " : "", rest);
}

std::string new_name(const Family& family, std::set<std::string>& taken) {
  constexpr size_t kLongest = 48;
  const std::vector<std::string> words = words_of(pools::without_templates(family[0].family));
  const std::string base = words.empty() ? "pool" : fmt::to_string(fmt::join(words, "-")).substr(0, kLongest);
  std::string name = base;
  for (int number = 2; pools::find_built_in(name) != nullptr || !taken.insert(name).second; ++number)
    name = fmt::format("{}-{}", base, number);
  return name;
}

std::string description_of(const Family& family, const std::string& name) {
  std::string text = fmt::format("\n[[pool]]\nname = \"{}\"\n", name);
  if (family[0].words.empty())
    text += "# C symbols have no types: copy the arguments from the declarations.\n";
  std::set<std::pair<std::string, size_t>> overloads;
  for (size_t role = 0; role < pools::kRoleKeys.size(); ++role) {
    std::vector<std::string> signatures;
    for (const Guess& guess : family) {
      if (guess.role == static_cast<PoolRole>(role) &&
          overloads.emplace(guess.name, guess.words.size()).second)
        signatures.push_back(signature_of(guess));
    }
    if (signatures.size() == 1) text += fmt::format("{} = {}\n", pools::kRoleKeys[role], signatures[0]);
    if (signatures.size() > 1)
      text += fmt::format("{} = [\n  {},\n]\n", pools::kRoleKeys[role], fmt::join(signatures, ",\n  "));
  }
  return text;
}

}  // namespace

std::string draft_descriptions(std::span<const DefinedFunction> functions, size_t most_pools) {
  std::map<std::string, Family> families;
  for (const DefinedFunction& function : functions) {
    const std::optional<Guess> guess = guess_role(function);
    if (guess && !guess->family.empty() && guess->words.size() <= pools::Argument::kLimit)
      families[guess->family].push_back(*guess);
  }
  std::multimap<int, const Family*, std::greater<>> ranked;
  for (auto& [key, family] : families) {
    drop_doubtful(family);
    if (const int rank = likelihood(family); rank > 0) ranked.emplace(rank, &family);
  }
  std::set<std::string> taken{"heap"};
  std::string text;
  size_t count = 0;
  for (const auto& [rank, family] : ranked) {
    if (count++ == most_pools)
      return text + fmt::format("\n# --all drafts {} more, less likely.\n", ranked.size() - most_pools);
    text += description_of(*family, new_name(*family, taken));
  }
  return text;
}

}  // namespace whofreed::report
