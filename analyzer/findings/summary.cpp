#include <fmt/core.h>

#include "analyzer/findings/buffer_summary.h"
#include "analyzer/findings/crash_summary.h"
#include "analyzer/findings/damage_summary.h"
#include "analyzer/findings/explain.h"
#include "analyzer/findings/gpu_summary.h"
#include "analyzer/findings/leak_summary.h"
#include "analyzer/findings/phrases.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using namespace phrases;
using trace::Detail;
using trace::Kind;
using trace::Role;
using trace::Where;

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

std::string double_free(const Finding& finding) {
  const std::string again = function_of(finding, Role::BadFree);
  return fmt::format("{} {} {} that {} had already {}.{}{}", actor(finding, Role::BadFree),
                     contains(again, "realloc") ? "tried to resize" : "freed", block(finding),
                     other_actor(finding, Role::Free, Role::BadFree), ending_of_block(finding),
                     previous_life(finding), doubts(finding));
}

std::string place_of_pointer(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  switch (facts.where) {
    case Where::OtherRank:
      if (finding.event(Role::Alloc) == nullptr)
        return fmt::format("into the heap of {}, and to no block of this rank",
                           describe(finding.owner_ranks));
      return fmt::format(
          "{} {} that {} allocated, and to no block of this rank",
          finding.offset() == 0 ? "to" : counted(facts.address - facts.block, "byte") + " into",
          plain_block(finding), actor(finding, Role::Alloc));
    case Where::Interior:
      return fmt::format("{} into {} that {} allocated", counted(facts.address - facts.block, "byte"),
                         plain_block(finding) + on_device(finding),
                         other_actor(finding, Role::Alloc, Role::BadFree));
    case Where::Stack:
      return "into a thread's stack";
    case Where::Static:
      return fmt::format(
          "into {}{}{}", finding.static_symbol.empty() ? "static data" : "the static object ",
          finding.static_symbol,
          finding.static_module.empty() ? "" : fmt::format(" of {}", base_name(finding.static_module)));
    case Where::Mapped:
      return !finding.is_on_heap() ? "into mapped memory that it never handed out"
                                   : "into mapped memory that is no heap block";
    case Where::Unmapped:
      return "to no mapped memory";
    default:
      return "to no block that the allocator handed out";
  }
}

std::string invalid_free(const Finding& finding) {
  if (gives_handles(finding.allocator)) {
    return fmt::format("{} called {} on a handle that the runtime did not hand out.",
                       actor(finding, Role::BadFree), function_of(finding, Role::BadFree));
  }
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
                  function_of(finding, Role::BadFree), plain_block(finding) + on_device(finding),
                  other_actor(finding, Role::Alloc, Role::BadFree), function_of(finding, Role::Alloc));
  if (finding.is_in_pool()) text += " of " + pool(finding);
  if (facts.detail == Detail::WrongInstance) {
    text += fmt::format(". The block belongs to the instance at {:#x}, but went to the one at {:#x}",
                        facts.expected, facts.given);
  }
  if (facts.detail == Detail::WrongAllocator) text += ". These are functions of two different allocators";
  if (const std::string_view right = right_release(finding); !right.empty())
    text += fmt::format("; the block must go to {}", right);
  if (facts.detail == Detail::WrongSize) text += ", but gave its size as " + counted(facts.given, "byte");
  if (facts.detail == Detail::WrongAlignment) {
    text += fmt::format(" with {}, but gave {}", alignment(facts.expected), alignment(facts.given));
  }
  if (facts.severity != trace::Severity::Note) return text + '.';
  if (is_gpu(api_of_allocator(finding.allocator)))
    return text + ". This is only a note: the runtime accepts the pair, though its documentation forbids it.";
  if (facts.detail >= Detail::WrongInstance) return text + '.' + doubts(finding);
  return text +
         ". This is only a note: some module may have a private operator new or delete that is built on "
         "malloc and free, and then the pair is right.";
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
  if (finding.is_access()) return access_summary(finding);
  switch (finding.facts.kind) {
    case Kind::DoubleFree:
      return double_free(finding);
    case Kind::InvalidFree:
      return invalid_free(finding);
    case Kind::MismatchedFree:
      return mismatched_free(finding);
    case Kind::Overflow:
      return finding.has_buffer() ? buffer_summary(finding) : overflow_summary(finding);
    case Kind::UseAfterFree:
      return buffer_summary(finding);
    case Kind::FreeInFlight:
      return free_in_flight_summary(finding);
    case Kind::UnevenSize:
      return uneven_size_summary(finding);
    case Kind::GpuError:
      return gpu_error_summary(finding);
    case Kind::Leak:
      return leak_summary(finding);
    case Kind::WriteAfterFree:
      return write_after_free_summary(finding);
    case Kind::Crash:
      return crash_summary(finding) + fault_place(finding) + gpu_crash_context(finding);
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

std::string describe_thread(const Finding& finding, const Event& event) {
  const std::string text = describe(event.thread, finding.process_of(event));
  return event.process != nullptr ? fmt::format("{} of rank {}", text, event.process->rank()) : text;
}

std::string_view right_release(const Finding& finding) {
  const Event* alloc = finding.event(Role::Alloc);
  if (finding.facts.detail != Detail::WrongAllocator || alloc == nullptr) return "";
  return releasing_function(finding.allocator, alloc->function);
}

std::string summary_of(const Finding& finding) { return capitalized(sentences(finding)); }

}  // namespace whofreed::report
