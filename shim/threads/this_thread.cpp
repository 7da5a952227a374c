#include "shim/threads/this_thread.h"

#include <utility>

#include "shim/base/kernel.h"
#include "shim/heap/backend.h"
#include "shim/process/start.h"

namespace whofreed {

constinit thread_local ThisThread this_thread{};

namespace {

constinit pthread_key_t ending_key;

// Without one, a stack overflow would kill the process before any handler ran.
void offer_signal_stack(const Workspace& workspace) {
  const stack_t stack{.ss_sp = workspace.signal_stack, .ss_size = Workspace::kSignalStackSize};
  if (stack.ss_sp != nullptr && (current_signal_stack().ss_flags & SS_DISABLE) != 0)
    kernel(SYS_sigaltstack, &stack, nullptr);
}

void withdraw_signal_stack() {
  const stack_t none{.ss_flags = SS_DISABLE};
  if (is_shim_signal_stack(current_signal_stack())) kernel(SYS_sigaltstack, &none, nullptr);
}

void take_number(Thread& entry) {
  start_thread(entry);
  this_thread.entry = &entry;
  this_thread.id = entry.id;
  this_thread.counters = entry.counters;
}

void detach_thread(void* /*key_value*/) {
  ensure_started();
  this_thread.is_entering = true;
  withdraw_signal_stack();
  Workspace* workspace = std::exchange(this_thread.workspace, nullptr);
  backend.end_thread(std::exchange(this_thread.small_heap, nullptr));
  this_thread.has_ended = true;
  if (workspace != nullptr) return_workspace(*workspace);
  release_thread(*this_thread.entry);
  this_thread.is_entering = false;
}

}  // namespace

void prepare_threads() { pthread_key_create(&ending_key, detach_thread); }

void attach_thread(Thread& entry) {
  const bool was_entering = std::exchange(this_thread.is_entering, true);
  take_number(entry);
  backend.start_thread();
  pthread_setspecific(ending_key, &entry);
  this_thread.workspace = take_workspace();
  if (this_thread.workspace != nullptr) offer_signal_stack(*this_thread.workspace);
  this_thread.is_entering = was_entering;
}

void reattach_after_fork() {
  keep_only_workspace(this_thread.workspace);
  if (this_thread.entry != nullptr) take_number(reserve_thread({}));
}

stack_t current_signal_stack() {
  stack_t stack{};
  kernel(SYS_sigaltstack, nullptr, &stack);
  return stack;
}

bool is_shim_signal_stack(const stack_t& stack) {
  return this_thread.workspace != nullptr && stack.ss_sp != nullptr &&
         stack.ss_sp == this_thread.workspace->signal_stack;
}

}  // namespace whofreed
