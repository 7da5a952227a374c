#include "analyzer/pool_use.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analyzer/findings/unseen_allocations.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

using trace::HookState;

FunctionUse& use_of(const Hook& hook, const Process& process, PoolUse& pool) {
  const Module* module = process.module_of(hook.record.entry);
  FunctionUse use{.name = hook.is(HookState::Wanted) ? hook.function : plain_name(hook.function),
                  .role = hook.record.role,
                  .state = hook.record.state,
                  .module = module != nullptr ? module->path : "",
                  .symbol = hook.symbol,
                  .reason = hook.reason};
  const auto key = [](const FunctionUse& f) {
    return std::tie(f.name, f.role, f.state, f.module, f.symbol, f.reason);
  };
  const auto known = std::find_if(pool.functions.begin(), pool.functions.end(),
                                  [&](const FunctionUse& other) { return key(other) == key(use); });
  return known != pool.functions.end() ? *known : pool.functions.emplace_back(std::move(use));
}

void suggest_names(std::vector<PoolUse>& pools, const Trace& trace, Symbolizer& symbolizer) {
  int searches_left = 32;  // each goes through all the modules' symbols
  for (PoolUse& pool : pools) {
    for (FunctionUse& function : pool.functions) {
      // A built-in description is not misspelt: it also lists the functions of other versions.
      if (function.state == HookState::Wanted && !pool.origin.empty() && searches_left-- > 0)
        function.near_names = symbolizer.near_names(trace, function.name);
    }
  }
}

// The pools that were asked for, called or partly refused.
std::set<std::string> pools_of_interest(const Trace& trace) {
  std::set<std::string> names;
  for (const Process& process : trace.processes) {
    for (const Hook& hook : process.hooks) {
      if (hook.record.calls > 0 || hook.is(HookState::Wanted) || hook.is(HookState::Refused))
        names.insert(hook.pool);
    }
  }
  return names;
}

std::set<std::pair<std::string, std::string>> matched_functions(const Trace& trace) {
  std::set<std::pair<std::string, std::string>> matched;
  for (const Process& process : trace.processes) {
    for (const Hook& hook : process.hooks) {
      if (!hook.is(HookState::Wanted)) matched.emplace(hook.pool, hook.function);
    }
  }
  return matched;
}

}  // namespace

uint64_t PoolUse::calls(std::optional<trace::PoolRole> role) const {
  uint64_t total = 0;
  for (const FunctionUse& function : functions) total += !role || function.role == role ? function.calls : 0;
  return total;
}

std::vector<PoolUse> pool_use_of(const Trace& trace, Symbolizer& symbolizer) {
  const auto shown = pools_of_interest(trace);
  const auto matched = matched_functions(trace);
  std::map<std::string, PoolUse> by_name;
  for (const Process& process : trace.processes) {
    for (const Hook& hook : process.hooks) {
      if (!shown.contains(hook.pool)) continue;
      PoolUse& pool = by_name[hook.pool];
      pool.name = hook.pool;
      if (pool.origin.empty()) pool.origin = hook.origin;
      if (hook.is(HookState::Wanted) && matched.contains({hook.pool, hook.function})) continue;
      pool.unknown_frees += hook.record.unknown_frees;
      FunctionUse& function = use_of(hook, process, pool);
      function.calls += hook.record.calls;
      for (const std::string& caller : unseen_callers(hook, process, symbolizer))
        function.inlined_into.insert(caller);
    }
  }
  std::vector<PoolUse> pools;
  pools.reserve(by_name.size());
  for (auto& [name, pool] : by_name) pools.push_back(std::move(pool));
  suggest_names(pools, trace, symbolizer);
  return pools;
}

}  // namespace whofreed::report
