#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cstdint>

namespace whofreed {

// A thread of another process, stopped through ptrace. It goes on afterwards as if nothing had happened: a
// system call that it was waiting in starts again. Everything throws std::system_error.
class BorrowedThread {
 public:
  explicit BorrowedThread(pid_t thread);
  BorrowedThread(const BorrowedThread&) = delete;
  BorrowedThread& operator=(const BorrowedThread&) = delete;
  ~BorrowedThread();

  [[nodiscard]] uint64_t read_word(uintptr_t address) const;
  void write_word(uintptr_t address, uint64_t value) const;

  // Points it at a function that never returns, with all signals blocked.
  void divert(uintptr_t function, uintptr_t stack_top);
  void run_briefly();

 private:
  void stop();
  [[nodiscard]] bool is_in_restartable_sequence() const;

  pid_t thread_;
  bool is_diverted_ = false;
  user_regs_struct registers_{};
  uint64_t blocked_signals_ = 0;
};

}  // namespace whofreed
