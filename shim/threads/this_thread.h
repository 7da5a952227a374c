#pragma once

#include <csignal>

#include "shim/threads/thread_table.h"
#include "shim/threads/workspace.h"

namespace whofreed {

// Valid when zeroed, and never torn down.
struct ThisThread {
  Workspace* workspace;
  trace::Thread* counters;
  void* small_heap;  // mimalloc's, once it has one
  Thread* entry;
  ThreadId id;
  uint8_t pool_depth;  // how many pool calls it may be in
  bool is_entering;    // the shim is setting itself up, and calls that this causes get no workspace
  bool has_ended;      // its last calls each borrow a workspace
};

extern constinit thread_local ThisThread this_thread;

// Once, before any thread is attached.
void prepare_threads();

// Gives the calling thread its number and, until it ends, a workspace.
void attach_thread(Thread& entry);

// The thread that forked goes on in the child under a new number.
void reattach_after_fork();

stack_t current_signal_stack();

// Whether `stack` is the alternate signal stack that the shim gave this thread.
bool is_shim_signal_stack(const stack_t& stack);

}  // namespace whofreed
