#include "analyzer/findings/runtime_habits.h"

#include "analyzer/prose.h"
#include "analyzer/symbols/origin.h"
#include "common/libraries.h"

namespace whofreed::report {
namespace {

// Whether a frame inside the innermost of the user's satisfies `test`.
template <typename Test>
bool any_library_frame(const Stack& stack, Test test) {
  for (const Frame* frame : stack.frames) {
    if (frame->origin == Origin::User) break;
    if (test(*frame)) return true;
  }
  return false;
}

bool starts_thread(const Frame& frame) {
  const std::string_view name = frame.bare_function;
  const bool cpp = starts_with_any(
      name, {"std::thread::thread", "std::thread::_S_make_state", "std::jthread::", "std::async"});
  // Rust runs the new thread's work in a closure of the function that starts it.
  const bool rust =
      name.starts_with("std::thread::") && contains(name, "::spawn") && !contains(name, "closure");
  return cpp || rust ||
         starts_with_any(name, {"PyThread_start_", "thread_PyThread_start_", "PyThread_allocate_lock",
                                "_PyThreadState_", "PyThreadState_"});
}

bool ends_thread(const Frame& frame) {
  return starts_with_any(frame.bare_function, {"_PyThreadState_Delete", "PyThreadState_Delete"});
}

bool is_thread_start(const Frame& frame) { return is_in_library(frame, {"libc", "libpthread"}); }

// A stripped interpreter names nothing, but only its thread routine is called by the C library.
bool is_in_python_thread_routine(const Stack& stack) {
  return stack.frames.size() > 1 && is_interpreter(*stack.frames[0]) && is_thread_start(*stack.frames[1]);
}

// Without debug information, std::thread's allocation looks like the user's own code. Its free is made by the
// state's destructor, which libstdc++'s thread routine calls, and which leaves no frame if it ends in a jump.
bool is_inlined_thread_state(const Event& alloc, const Event& free) {
  constexpr uint64_t kMaxBytesToThreadStart = 512;
  const Frame& site = *alloc.stack->frames.front();
  if (site.line > 0 || !free.function.starts_with("operator delete")) return false;
  const auto& frames = free.stack->frames;
  if (!frames.front()->function.empty() && frames.front()->origin == Origin::User) return false;
  const auto is_routine = [&](size_t i) {
    return i + 1 < frames.size() && is_in_library(*frames[i], {"libstdc++"}) &&
           is_thread_start(*frames[i + 1]);
  };
  if (is_routine(0) || frames.front()->bare_function == "std::thread::_State_impl::~_State_impl") return true;
  const Frame* start = nullptr;
  for (const Frame* frame : free.thread.created_at->frames) {
    if (start == nullptr && frame->module == site.module) start = frame;
  }
  return is_routine(1) && start != nullptr &&
         std::max(start->offset, site.offset) - std::min(start->offset, site.offset) < kMaxBytesToThreadStart;
}

bool is_made_by(const Stack& stack, bool (*is_in_runtime)(const Frame&)) {
  for (const Frame* frame : stack.frames) {
    if (is_in_runtime(*frame)) return true;
    if (library_at(frame->module) == Library::Other) break;
  }
  return false;
}

// Most of their hand-offs were not even loaded; a static library is known only by its symbols.
bool is_made_by_mpi_or_gpu_runtime(const Stack& stack) {
  return is_made_by(stack, is_in_mpi) || is_made_by(stack, is_in_gpu_runtime);
}

}  // namespace

bool is_runtime_habit(const Finding& finding) {
  const Event* alloc = finding.event(trace::Role::Alloc);
  if (finding.is(trace::Kind::UnevenSize))
    return alloc != nullptr && is_made_by_mpi_or_gpu_runtime(*alloc->stack);
  // A GPU driver may keep the only pointer to its block in memory that the search cannot read.
  if (finding.is(trace::Kind::Leak))
    return finding.is_on_heap() && alloc != nullptr && is_made_by(*alloc->stack, is_in_gpu_runtime);
  const Event* free = finding.event(trace::Role::Free);
  if (!finding.is(trace::Kind::CrossThreadFree) || alloc == nullptr || free == nullptr ||
      alloc->stack->frames.empty() || free->stack->frames.empty()) {
    return false;
  }
  if (finding.is_on_heap() &&
      (is_made_by_mpi_or_gpu_runtime(*alloc->stack) || is_made_by_mpi_or_gpu_runtime(*free->stack)))
    return true;
  const Frame& allocator = *alloc->stack->frames.front();
  const Frame& freer = *free->stack->frames.front();
  const auto both_in = [&](std::initializer_list<std::string_view> libraries) {
    return is_in_library(allocator, libraries) && is_in_library(freer, libraries);
  };
  return is_in_library(allocator, {"ld"}) || is_in_library(freer, {"ld"}) ||
         both_in({"libgomp", "libomp", "libiomp5"}) || any_library_frame(*alloc->stack, starts_thread) ||
         any_library_frame(*free->stack, ends_thread) || is_in_python_thread_routine(*free->stack) ||
         is_inlined_thread_state(*alloc, *free);
}

}  // namespace whofreed::report
