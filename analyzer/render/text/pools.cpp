#include <fmt/core.h>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

using trace::HookState;
using trace::PoolRole;

constexpr size_t kPoolIndent = 2;
constexpr size_t kNamesShown = 3;

std::string calls_of(const PoolUse& pool) {
  std::vector<std::string> counts;
  for (const PoolRole role : {PoolRole::Alloc, PoolRole::Free, PoolRole::Realloc, PoolRole::Reset}) {
    if (pool.calls(role) > 0) counts.push_back(counted(pool.calls(role), name(role)));
  }
  if (!counts.empty()) return fmt::format("{} ({})", counted(pool.calls(), "call"), join_some(counts));
  const bool unmatched = std::all_of(pool.functions.begin(), pool.functions.end(),
                                     [](const FunctionUse& each) { return each.state == HookState::Wanted; });
  return unmatched ? "the description matched nothing" : "no calls were seen";
}

std::string why_unmatched(const FunctionUse& function) {
  if (function.name.starts_with("0x")) return "no function begins there, or the module was not loaded";
  if (function.near_names.empty())
    return "it may be misspelt, inlined, stripped or in a module that was not loaded";
  return "near names: " + join_some(function.near_names, kNamesShown);
}

// Empty if all is well.
std::string remark_on(const FunctionUse& function) {
  if (function.state == HookState::Wanted)
    return fmt::format("{} matched nothing; {}", function.name, why_unmatched(function));
  if (function.state == HookState::Refused) {
    return fmt::format("{} in {} was left alone: {}", function.name, base_name(function.module),
                       function.reason);
  }
  if (function.inlined_into.empty()) return "";
  return fmt::format("{} was also inlined into {}; inlined calls are not seen", function.name,
                     join_some({function.inlined_into.begin(), function.inlined_into.end()}, kNamesShown));
}

std::vector<std::string> remarks_on(const PoolUse& pool) {
  std::vector<std::string> remarks;
  if (pool.unknown_frees > 0) {
    remarks.push_back(counted(pool.unknown_frees, "free") +
                      " with no allocation seen, which may still be right");
  }
  for (const FunctionUse& function : pool.functions) {
    if (std::string remark = remark_on(function); !remark.empty()) remarks.push_back(std::move(remark));
  }
  return remarks;
}

}  // namespace

void write_pools(Page& page, const Report& report) {
  if (report.pools().empty()) return;
  write_title(page, "Pools");
  for (const PoolUse& pool : report.pools()) {
    page.line(kPoolIndent,
              {{pool.name, Style::Strong},
               {pool.origin.empty() ? "" : fmt::format(" ({})", page.display().short_path(pool.origin)),
                Style::Faint},
               {": "},
               {calls_of(pool), pool.calls() > 0 ? Style::Plain : Style::Warning}});
    write_list(page, 2 * kPoolIndent, remarks_on(pool));
  }
}

}  // namespace whofreed::report
