#pragma once

#include <sys/types.h>

#include <csignal>

#include "analyzer/launch/descriptor.h"

namespace whofreed {

// While it lives, no signal ends this process: each reaches a child once, whether it was sent to this process
// alone or, like Ctrl-C, to the process group that the two share. Job control stops both, as usual.
//
// The kernel does not say which of the two a signal was. So a witness process waits in the group with every
// signal blocked: what it got too was sent to the group.
class SignalRelay {
 public:
  SignalRelay();
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay();

  // Brings back the mask and dispositions that this process was started with. For the child, before exec.
  void restore() const;

  // Returns the child's wait status.
  [[nodiscard]] int relay_until_end(pid_t child) const;

 private:
  [[nodiscard]] bool was_sent_to_group(int signal) const;

  sigset_t relayed_{};
  sigset_t original_mask_{};
  sighandler_t original_child_handler_ = SIG_DFL;
  pid_t witness_ = 0;
  Descriptor line_to_witness_;
};

}  // namespace whofreed
