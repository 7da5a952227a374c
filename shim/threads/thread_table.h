// Who each thread is. Numbers are never reused, but entries are, so that a program that keeps starting
// threads stays the same size: a thread that ended tens of thousands of threads ago is only a number.
#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <span>

#include "common/trace_format.h"
#include "shim/base/mappings.h"
#include "shim/ledger/block.h"

namespace whofreed {

// What a thread's creator asked for. Known only under --leaks.
struct StackRequest {
  size_t size;
  uintptr_t lowest;  // 0 if glibc maps it
};

struct Thread {
  std::atomic<ThreadId> id;
  uint32_t tid;
  uint32_t pid;
  bool is_running;  // or about to
  bool is_mpis;     // started by the MPI library, for its own work
  Actor creator;
  trace::Thread* counters;  // null until it starts
  pthread_t handle;
  decltype(trace::ThreadIdentity::name) name;
  uintptr_t routine;
  void* argument;
  StackRequest stack;
};

// Gives the next number, or the shared entry 0 if there is none left.
Thread& reserve_thread(Actor creator);
// For a thread that was reserved and will not start, or that is ending.
void release_thread(Thread& thread);

// In the thread itself.
void start_thread(Thread& thread);

// Where an owner's blocks are counted. Null for a thread of the process that this one was forked from.
// Lock-free.
trace::Thread* counters_of(ThreadId id);

// The entries that have been used, also by the process that this one was forked from. Needs the lock.
std::span<Thread> used_thread_entries();

// Where glibc's code goes on when a thread's routine returns; 0 before the first has started.
extern std::atomic<uintptr_t> thread_routine_return;

// Lock-free.
bool is_mpis_thread(ThreadId id);

// For a debugger. A thread's entry is at its id modulo the size.
std::span<const Thread> thread_entries();

extern std::atomic<unsigned> numbered_threads;  // stops at 2

// Whether there has ever been a second thread, or is about to be.
inline bool has_had_threads() { return numbered_threads.load(std::memory_order_relaxed) > 1; }

// For a counter that threads share. Gives the sum.
inline uint64_t add_to(uint64_t& counter, uint64_t amount) {
  const std::atomic_ref value(counter);
  if (has_had_threads()) return value.fetch_add(amount, std::memory_order_relaxed) + amount;
  value.store(amount += value.load(std::memory_order_relaxed), std::memory_order_relaxed);
  return amount;
}

inline void raise_to(uint64_t& record, uint64_t value) {
  const std::atomic_ref highest(record);
  for (uint64_t seen = highest.load(std::memory_order_relaxed);
       seen < value && !highest.compare_exchange_weak(seen, value);) {
  }
}

// These need the lock and the side stack.
trace::ThreadIdentity identify_thread(ThreadId id);
void refresh_thread_name(pthread_t handle);
void refresh_thread_names();
bool is_on_a_thread_stack(uintptr_t address, const Mapping& mapping);

// For a new trace file: all threads so far were another process's.
void reset_threads();

}  // namespace whofreed
