#include "analyzer/guard_use.h"

#include <fmt/core.h>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

std::string_view why_nothing_matched(const GuardUse& use) {
  if (use.rule.starts_with("size=")) return "no heap block had such a size";
  if (use.rule.starts_with("site=")) {
    return "no allocation was made from there. An offset holds for one build only, and must lie within "
           "--depth frames of the allocation";
  }
  return use.found_function ? "the function was found, but made no allocation within --depth frames"
                            : "no function of that name was found. It may be misspelt, inlined or stripped";
}

}  // namespace

std::vector<GuardUse> guard_use_of(const Trace& trace) {
  std::vector<GuardUse> guards;
  std::map<std::string_view, size_t> index;
  for (const Process& process : trace.processes) {
    for (const auto& [record, rule] : process.guard_rules) {
      const auto [entry, is_new] = index.try_emplace(rule, guards.size());
      if (is_new) guards.push_back({rule});
      GuardUse& use = guards[entry->second];
      use.guarded += record.guarded;
      use.passed_over += record.passed_over;
      use.found_function |= record.functions > 0;
    }
  }
  return guards;
}

std::vector<std::string> guard_notices(const std::vector<GuardUse>& guards) {
  std::vector<std::string> notices;
  for (const GuardUse& use : guards) {
    if (use.passed_over > 0) {
      notices.push_back(fmt::format(
          "--guard {} thinned out: {} of {} went unguarded, for want of mappings or memory. Narrow the rule, "
          "or raise --guard-memory or vm.max_map_count",
          use.rule, with_commas(use.passed_over), counted(use.guarded + use.passed_over, "block")));
    } else if (use.guarded == 0) {
      notices.push_back(fmt::format("--guard {} matched nothing: {}", use.rule, why_nothing_matched(use)));
    }
  }
  return notices;
}

}  // namespace whofreed::report
