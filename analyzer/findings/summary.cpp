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

std::string block(const Finding& finding) { return "a block of " + counted(finding.facts.size, "byte"); }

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
  return fmt::format("{} {} {} that {} had already {}.", actor(finding, Role::BadFree),
                     contains(again, "realloc") ? "tried to resize" : "freed", block(finding),
                     other_actor(finding, Role::Free, Role::BadFree),
                     contains(first, "realloc") ? "given up to " + first : "freed");
}

std::string place_of_pointer(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  switch (facts.where) {
    case Where::Interior:
      return fmt::format("{} into {} that {} allocated", counted(facts.address - facts.block, "byte"),
                         block(finding), other_actor(finding, Role::Alloc, Role::BadFree));
    case Where::Stack:
      return "into a thread's stack";
    case Where::Static:
      return fmt::format(
          "into {}{}{}", finding.static_symbol.empty() ? "static data" : "the static object ",
          finding.static_symbol,
          finding.static_module.empty() ? "" : fmt::format(" of {}", base_name(finding.static_module)));
    case Where::Mapped:
      return "into mapped memory that is no heap block";
    case Where::Unmapped:
      return "to no mapped memory";
    default:
      return "to no block that the allocator handed out";
  }
}

std::string alignment(uint64_t bytes) {
  return bytes == 0 ? "the default alignment" : fmt::format("an alignment of {}", bytes);
}

std::string mismatched_free(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  std::string text =
      fmt::format("{} used {} on {} that {} got from {}", actor(finding, Role::BadFree),
                  function_of(finding, Role::BadFree), block(finding),
                  other_actor(finding, Role::Alloc, Role::BadFree), function_of(finding, Role::Alloc));
  if (facts.detail == Detail::WrongSize) text += ", but gave its size as " + counted(facts.given, "byte");
  if (facts.detail == Detail::WrongAlignment) {
    text += fmt::format(" with {}, but gave {}", alignment(facts.expected), alignment(facts.given));
  }
  if (facts.severity != trace::Severity::Note) return text + '.';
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

std::string crash(const Finding& finding) {
  const Event* call = finding.event(Role::Call);
  const std::string signal = signal_name(finding.facts.signal);
  if (call == nullptr || (call->thread.id == 0 && call->stack->frames.empty())) {
    return fmt::format("The process died of {}, with no chance to record where.", signal);
  }
  std::string text = fmt::format("{} died of {}", actor(finding, Role::Call), signal);
  if (!call->function.empty()) text += " inside " + call->function;
  if (finding.facts.detail == Detail::FaultAddress)
    text += fmt::format(" on touching address {:#x}", finding.facts.address);
  if (finding.facts.detail == Detail::StackOverflow) text += " when its stack ran out";
  return text + '.';
}

std::string cross_thread_free(const Finding& finding) {
  std::string text = fmt::format("{} freed {} that {} allocated.", actor(finding, Role::Free), block(finding),
                                 actor(finding, Role::Alloc));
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
      return fmt::format("{} called {} on a pointer that points {}.", actor(finding, Role::BadFree),
                         function_of(finding, Role::BadFree), place_of_pointer(finding));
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
