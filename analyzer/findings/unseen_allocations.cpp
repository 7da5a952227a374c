#include "analyzer/findings/unseen_allocations.h"

#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

using trace::Kind;
using trace::PoolRole;

bool needs_all_allocations(const trace::Finding& facts) {
  return facts.severity == trace::Severity::Error &&
         (facts.kind == Kind::DoubleFree || facts.kind == Kind::InvalidFree);
}

bool is_at_stake(const Hook& hook, const Process& process) {
  return std::any_of(process.findings.begin(), process.findings.end(), [&](const RawFinding& finding) {
    return needs_all_allocations(finding.record) &&
           finding.allocator == (hook.is_heap() ? "heap" : hook.pool);
  });
}

// The findings of a module's own malloc or operators are the heap's, so only the call tells them apart.
bool took_call(const Hook& hook, const Finding& finding, const Event& call) {
  if (!hook.is_heap()) return hook.pool == finding.allocator;
  const Module* module = finding.process->module_of(hook.record.entry);
  const auto& frames = call.stack->frames;
  return finding.is_on_heap() && module != nullptr && plain_name(hook.function) == call.function &&
         (module->is_executable || (!frames.empty() && frames.front()->module == module->path));
}

std::vector<std::string> inlining_callers(const Hook& hook, const Process& process, Reach reach,
                                          Symbolizer& symbolizer) {
  const Module* module = process.module_of(hook.record.entry);
  if (module == nullptr || !hook.is(trace::HookState::Hooked)) return {};
  InlineQuery query{.function = hook.record.entry.address() - module->bias, .reach = reach};
  for (const Hook& other : process.hooks) {
    const bool same_allocator = other.pool == hook.pool || (other.is_heap() && hook.is_heap());
    if (same_allocator && other.is(trace::HookState::Hooked) &&
        process.module_of(other.record.entry) == module) {
      query.hooked.insert(other.record.entry.address() - module->bias);
    }
  }
  return symbolizer.inlined_into(*module, query);
}

}  // namespace

std::vector<std::string> unseen_callers(const Hook& hook, const Process& process, Symbolizer& symbolizer) {
  return inlining_callers(hook, process, is_at_stake(hook, process) ? Reach::AllUnits : Reach::OwnUnit,
                          symbolizer);
}

bool inlining_may_explain(const Finding& finding, Symbolizer& symbolizer) {
  const Event* call = finding.event(trace::Role::BadFree);
  if (!needs_all_allocations(finding.facts) || call == nullptr) return false;
  const std::vector<Hook>& hooks = finding.process->hooks;
  const auto taker = std::find_if(hooks.begin(), hooks.end(),
                                  [&](const Hook& hook) { return took_call(hook, finding, *call); });
  if (taker == hooks.end()) return false;
  const auto is_inlined = [&](PoolRole role) {
    return std::any_of(hooks.begin(), hooks.end(), [&](const Hook& hook) {
      return hook.pool == taker->pool && hook.record.role == role &&
             !inlining_callers(hook, *finding.process, Reach::AllUnits, symbolizer).empty();
    });
  };
  if (is_inlined(PoolRole::Realloc)) return true;
  if (!is_inlined(PoolRole::Alloc)) return false;

  // A pool does not hand out the inside of one of its live blocks, and while all frees are seen, it is live.
  const Event* alloc = finding.event(trace::Role::Alloc);
  const bool is_inside_own_block =
      finding.facts.where == trace::Where::Interior && alloc != nullptr &&
      std::any_of(hooks.begin(), hooks.end(), [&](const Hook& hook) {
        return hook.pool == taker->pool && plain_name(hook.function) == alloc->function;
      });
  return !is_inside_own_block || is_inlined(PoolRole::Free) || is_inlined(PoolRole::Reset);
}

}  // namespace whofreed::report
