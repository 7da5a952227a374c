#include "analyzer/findings/crash_summary.h"

#include <fmt/core.h>

#include "analyzer/findings/phrases.h"
#include "analyzer/prose.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

using namespace phrases;
using trace::Detail;
using trace::Role;

std::string fault(const Finding& finding) {
  if (finding.facts.detail == Detail::FaultAddress)
    return fmt::format(" on touching address {:#x}", finding.facts.address);
  return finding.facts.detail == Detail::StackOverflow ? " when its stack ran out" : "";
}

// The failed call may itself be a cross-thread free.
std::string ownership(const Finding& finding) {
  const Event* call = finding.event(Role::Call);
  const Event* alloc = finding.event(Role::Alloc);
  const bool crosses = call != nullptr && alloc != nullptr && alloc->thread.id != 0 &&
                       call->thread.pid == alloc->thread.pid && call->thread.id != alloc->thread.id;
  return crosses ? " The calling thread did not own the block." : "";
}

std::string failed_call(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  std::string text =
      fmt::format("{} called {}", actor(finding, Role::Call), function_of(finding, Role::Call));
  if (finding.is_in_pool()) text += " of " + pool(finding);
  if (finding.called_api() != Api::None && facts.block == 0) text += on_device(finding);
  if (facts.block != 0 && !finding.is_fault_near_block()) {
    text += fmt::format(" on {} at {:#x}", facts.size != 0 ? plain_block(finding) : "the block", facts.block);
    if (finding.event(Role::Alloc) != nullptr)
      text += fmt::format(" that {} allocated", other_actor(finding, Role::Alloc, Role::Call));
  }
  return fmt::format(
      "{}. The call {} the process died of {}{}.", text,
      facts.call_state == trace::CallState::Threw ? "threw an exception, and" : "was still running when",
      signal_name(facts.signal), fault(finding));
}

std::string distance(uint64_t address, uint64_t failed_block) {
  if (failed_block == 0) return "";
  if (address == failed_block) return ", the very address that the failed call was given";
  const bool before = address < failed_block;
  return fmt::format(", {} {} the failed call's",
                     byte_size(before ? failed_block - address : address - failed_block),
                     before ? "before" : "after");
}

}  // namespace

std::string crash_summary(const Finding& finding) {
  if (finding.is_failed_call())
    return failed_call(finding) + (finding.is_failed_pool_call() ? ownership(finding) : "");
  const Event* call = finding.event(Role::Call);
  const std::string signal = signal_name(finding.facts.signal);
  if (call == nullptr || (call->thread.id == 0 && call->stack->frames.empty())) {
    return fmt::format("The process died of {}, with no chance to record where.", signal);
  }
  std::string text = fmt::format("{} died of {}", actor(finding, Role::Call), signal);
  if (!call->function.empty()) text += " inside " + call->function;
  return text + fault(finding) + '.';
}

std::string before_crash(const Finding& finding) {
  if (!finding.lead) return "";
  const auto& [place, latest, failed_block] = *finding.lead;
  return fmt::format(
      " {} cross-thread free in this pool before the crash was made here: thread {} freed thread {}'s block "
      "at {:#x}{}.",
      place == 0 ? "The last" : "An earlier", latest.freer, latest.owner, latest.address,
      distance(latest.address, failed_block));
}

}  // namespace whofreed::report
