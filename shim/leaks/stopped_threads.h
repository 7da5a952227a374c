// Stops the program's threads with ptrace, which needs no signal of the program's.
#pragma once

#include <span>

#include "shim/arch/thread_state.h"
#include "shim/base/page_vector.h"
#include "shim/base/patience.h"

namespace whofreed::leaks {

// Some seconds' worth, for what should take microseconds.
inline constexpr unsigned kNapsOfSearch = 30'000;

struct StillThread {
  int tid = 0;
  Registers registers;
  bool is_traced = false;                   // it was stopped anywhere, not in a call
  int signal = 0;                           // was about to be delivered
  std::span<const uintptr_t> signal_frame;  // if `registers` are those that a signal interrupted

  [[nodiscard]] size_t red_zone() const { return is_traced || !signal_frame.empty() ? kRedZone : 0; }
};

// In a thread of the program. Threads that are ending do not count.
bool is_only_thread();

// In the checker, before it takes anything that others wait for: a seccomp filter may kill it here. False if
// one has killed an earlier checker.
bool survives_ptrace();

// They go on when this ends. Only the checker can stop any.
class StoppedThreads {
 public:
  // `asker` is null, or a thread that keeps still by itself.
  explicit StoppedThreads(const StillThread* asker);
  StoppedThreads(const StoppedThreads&) = delete;
  StoppedThreads& operator=(const StoppedThreads&) = delete;
  ~StoppedThreads();

  // False if ptrace was refused, or a thread would not stop.
  [[nodiscard]] bool has_all() const { return has_all_ && !threads_.has_dropped(); }
  [[nodiscard]] std::span<const StillThread> all() const { return {threads_.begin(), threads_.size()}; }
  // Null if there is none.
  [[nodiscard]] const StillThread* find(int tid) const;

 private:
  bool interrupt_new_threads();
  bool wait_for_stop(StillThread& thread);

  PageVector<StillThread> threads_;
  size_t sorted_ = 0;  // how many at its start are in the order of their tids
  Patience patience_{kNapsOfSearch};
  bool has_all_ = true;
};

// Of a traced thread. Gives the part of `into` that it filled, which is empty on failure.
std::span<uintptr_t> read_register_set(int tid, int set, std::span<uintptr_t> into);

}  // namespace whofreed::leaks
