#include <fmt/core.h>

#include "analyzer/findings/explain.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

using trace::Detail;
using trace::Kind;
using trace::Role;
using trace::Where;

std::string actor(const Finding& finding, Role role) {
  const Event* event = finding.event(role);
  return describe(event != nullptr ? event->thread : Thread{}, *finding.process);
}

// The thread of `role`, in a sentence whose subject is the thread of `subject`.
std::string other_actor(const Finding& finding, Role role, Role subject) {
  const Event* event = finding.event(role);
  const Event* first = finding.event(subject);
  const bool same =
      event != nullptr && first != nullptr && event->thread.id != 0 && event->thread.is(first->thread);
  return same ? "it" : actor(finding, role);
}

std::string function_of(const Finding& finding, Role role) {
  const Event* event = finding.event(role);
  return event != nullptr && !event->function.empty() ? event->function : "an unknown function";
}

std::string pool(const Finding& finding) { return fmt::format("the pool \"{}\"", finding.allocator); }

// A description need not give the size.
std::string plain_block(const Finding& finding) {
  if (finding.is_in_pool() && finding.facts.size == 0) return "a block";
  return "a block of " + counted(finding.facts.size, "byte");
}

std::string block(const Finding& finding) {
  return finding.is_in_pool() ? fmt::format("{} from {}", plain_block(finding), pool(finding))
                              : plain_block(finding);
}

std::string doubts(const Finding& finding) {
  if (finding.facts.severity != trace::Severity::Note) return "";
  return fmt::format(
      " This is only a note: {}, so the pointer may come from an allocation that was not seen.",
      finding.may_be_inlined ? "the compiler inlined the allocator's function in some places"
                             : "some of this allocator's calls bypass its hooks");
}

std::string previous_life(const Finding& finding) {
  if (finding.event(Role::PreviousFree) == nullptr) return "";
  return fmt::format(
      " The address had an earlier block, which {} freed. So the first free may be the stale one: "
      "meant for that block, it would have released its successor.",
      actor(finding, Role::PreviousFree));
}

std::string noticed(const Finding& finding) {
  if (finding.facts.moment == trace::Moment::None) return "";
  return fmt::format(
      " This came to light {}.",
      pick(finding.facts.moment, {"", "when the block was freed", "when the block left the quarantine",
                                  "at exit", "at an exec", "when the process crashed"}));
}

std::string double_free(const Finding& finding) {
  const std::string again = function_of(finding, Role::BadFree);
  const std::string first = function_of(finding, Role::Free);
  std::string ended = contains(first, "realloc") ? "given up to " + first : "freed";
  if (finding.facts.detail == Detail::EndedInBulk) {
    ended =
        fmt::format("ended with {}, by resetting the pool or freeing the chunk that held the block", first);
  }
  return fmt::format("{} {} {} that {} had already {}.{}{}", actor(finding, Role::BadFree),
                     contains(again, "realloc") ? "tried to resize" : "freed", block(finding),
                     other_actor(finding, Role::Free, Role::BadFree), ended, previous_life(finding),
                     doubts(finding));
}

std::string place_of_pointer(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  switch (facts.where) {
    case Where::Interior:
      return fmt::format("{} into {} that {} allocated", counted(facts.address - facts.block, "byte"),
                         plain_block(finding), other_actor(finding, Role::Alloc, Role::BadFree));
    case Where::Stack:
      return "into a thread's stack";
    case Where::Static:
      return fmt::format(
          "into {}{}{}", finding.static_symbol.empty() ? "static data" : "the static object ",
          finding.static_symbol,
          finding.static_module.empty() ? "" : fmt::format(" of {}", base_name(finding.static_module)));
    case Where::Mapped:
      return finding.is_in_pool() ? "into mapped memory that it never handed out"
                                  : "into mapped memory that is no heap block";
    case Where::Unmapped:
      return "to no mapped memory";
    default:
      return "to no block that the allocator handed out";
  }
}

std::string invalid_free(const Finding& finding) {
  return fmt::format("{} called {}{} on a pointer that points {}.{}", actor(finding, Role::BadFree),
                     function_of(finding, Role::BadFree), finding.is_in_pool() ? " of " + pool(finding) : "",
                     place_of_pointer(finding), doubts(finding));
}

std::string alignment(uint64_t bytes) {
  return bytes == 0 ? "the default alignment" : fmt::format("an alignment of {}", bytes);
}

std::string mismatched_free(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  std::string text =
      fmt::format("{} used {} on {} that {} got from {}", actor(finding, Role::BadFree),
                  function_of(finding, Role::BadFree), plain_block(finding),
                  other_actor(finding, Role::Alloc, Role::BadFree), function_of(finding, Role::Alloc));
  if (finding.is_in_pool()) text += " of " + pool(finding);
  if (facts.detail == Detail::WrongInstance) {
    text += fmt::format(". The block belongs to the instance at {:#x}, but went to the one at {:#x}",
                        facts.expected, facts.given);
  }
  if (facts.detail == Detail::WrongAllocator) text += ". These are functions of two different allocators";
  if (facts.detail == Detail::WrongSize) text += ", but gave its size as " + counted(facts.given, "byte");
  if (facts.detail == Detail::WrongAlignment) {
    text += fmt::format(" with {}, but gave {}", alignment(facts.expected), alignment(facts.given));
  }
  if (facts.severity != trace::Severity::Note) return text + '.';
  if (facts.detail >= Detail::WrongInstance) return text + '.' + doubts(finding);
  return text +
         ". This is only a note: some module may have a private operator new or delete that is built on "
         "malloc and free, and then the pair is right.";
}

std::string overflow(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  std::string extent;
  if (facts.changed_to > facts.changed_from) {
    extent = facts.changed_to - facts.changed_from == 1
                 ? fmt::format(": the byte at offset {} changed", facts.changed_from)
                 : fmt::format(": the bytes at offsets {} to {} changed", facts.changed_from,
                               facts.changed_to - 1);
  }
  if (facts.detail == Detail::RanThrough) extent += ", and the write may have gone further";
  if (facts.detail == Detail::OnlyGuardEnd)
    extent += ", which may also be a write before the start of the next block";
  return fmt::format("Something wrote past the end of {} that {} allocated{}.{}", block(finding),
                     actor(finding, Role::Alloc), extent, noticed(finding));
}

std::string fault(const Finding& finding) {
  if (finding.facts.detail == Detail::FaultAddress)
    return fmt::format(" on touching address {:#x}", finding.facts.address);
  return finding.facts.detail == Detail::StackOverflow ? " when its stack ran out" : "";
}

std::string failed_call(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  std::string text =
      fmt::format("{} called {}", actor(finding, Role::Call), function_of(finding, Role::Call));
  if (finding.is_in_pool()) text += " of " + pool(finding);
  if (facts.block != 0) {
    text += fmt::format(" on {} at {:#x}", facts.size != 0 ? plain_block(finding) : "the block", facts.block);
    if (finding.event(Role::Alloc) != nullptr)
      text += fmt::format(" that {} allocated", other_actor(finding, Role::Alloc, Role::Call));
  }
  return fmt::format(
      "{}. The call {} the process died of {}{}.", text,
      facts.call_state == trace::CallState::Threw ? "threw an exception, and" : "was still running when",
      signal_name(facts.signal), fault(finding));
}

std::string crash(const Finding& finding) {
  if (finding.is_failed_call()) return failed_call(finding);
  const Event* call = finding.event(Role::Call);
  const std::string signal = signal_name(finding.facts.signal);
  if (call == nullptr || (call->thread.id == 0 && call->stack->frames.empty())) {
    return fmt::format("The process died of {}, with no chance to record where.", signal);
  }
  std::string text = fmt::format("{} died of {}", actor(finding, Role::Call), signal);
  if (!call->function.empty()) text += " inside " + call->function;
  return text + fault(finding) + '.';
}

std::string distance(uint64_t address, uint64_t failed_block) {
  if (failed_block == 0) return "";
  if (address == failed_block) return ", the very address that the failed call was given";
  const bool before = address < failed_block;
  return fmt::format(", {} {} the failed call's",
                     byte_size(before ? failed_block - address : address - failed_block),
                     before ? "before" : "after");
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

std::string cross_thread_free(const Finding& finding) {
  std::string text = fmt::format("{} freed {} that {} allocated.{}", actor(finding, Role::Free),
                                 block(finding), actor(finding, Role::Alloc), before_crash(finding));
  if (finding.owner_frees == 0) return text;
  return fmt::format("{} From the same site, {}{} went back through the thread that allocated them.", text,
                     finding.owner_frees >= trace::Finding::kOwnerFreesLimit ? "at least " : "",
                     counted(finding.owner_frees, "block"));
}

std::string sentences(const Finding& finding) {
  switch (finding.facts.kind) {
    case Kind::DoubleFree:
      return double_free(finding);
    case Kind::InvalidFree:
      return invalid_free(finding);
    case Kind::MismatchedFree:
      return mismatched_free(finding);
    case Kind::Overflow:
      return overflow(finding);
    case Kind::WriteAfterFree:
      return fmt::format("Something wrote to {} after {} had freed it.{}", block(finding),
                         actor(finding, Role::Free), noticed(finding));
    case Kind::Crash:
      return crash(finding);
    case Kind::CrossThreadFree:
      return cross_thread_free(finding);
  }
  return "A newer whofreed recorded a kind of finding that this one does not know.";
}

}  // namespace

std::string describe(const Thread& thread, const Process& process) {
  if (thread.id == 0) return "an unknown thread";
  std::string text = fmt::format("thread {}", thread.id);
  if (!thread.name.empty()) text += fmt::format(" \"{}\"", thread.name);
  if (thread.pid != process.pid) {
    text += fmt::format(" of {}process {}", thread.pid == process.record.parent_pid ? "the parent " : "",
                        thread.pid);
  }
  return text;
}

std::string summary_of(const Finding& finding) { return capitalized(sentences(finding)); }

}  // namespace whofreed::report
