#include "analyzer/launch/signal_relay.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

namespace whofreed {
namespace {

bool take_pending(const sigset_t& signals) {
  const timespec at_once{};
  return sigtimedwait(&signals, nullptr, &at_once) > 0;
}

// A `pkill whofreed` that hit the witness too would pass for a signal to the group.
void drop_own_name() {
  prctl(PR_SET_NAME, "signal-witness");
  std::ifstream command_line("/proc/self/cmdline");
  std::fill_n(program_invocation_name, std::distance(std::istreambuf_iterator<char>(command_line), {}), '\0');
}

[[noreturn]] void bear_witness(int line) {
  drop_own_name();
  for (int signal = 0; read(line, &signal, sizeof signal) == sizeof signal;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, signal);
    const bool seen = take_pending(asked);
    send(line, &seen, sizeof seen, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

SignalRelay::SignalRelay() {
  sigfillset(&relayed_);
  for (const int stop : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&relayed_, stop);
  sigprocmask(SIG_BLOCK, &relayed_, &original_mask_);
  original_child_handler_ = std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, the child's status is lost

  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "cannot make a socket pair");
  line_to_witness_.reset(ends[0]);
  const Descriptor witness_end(ends[1]);
  witness_ = checked(fork(), "cannot start a process");
  if (witness_ == 0) {
    line_to_witness_.reset();
    bear_witness(witness_end.get());
  }
}

SignalRelay::~SignalRelay() {
  kill(witness_, SIGKILL);
  waitpid(witness_, nullptr, 0);
  // What is still pending was meant for the child, and must not cost the report.
  while (take_pending(relayed_)) {
  }
  restore();
}

void SignalRelay::restore() const {
  std::signal(SIGCHLD, original_child_handler_);
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

int SignalRelay::relay_until_end(pid_t child) const {
  int status = 0;
  while (checked(waitpid(child, &status, WNOHANG), "cannot wait for the program") == 0) {
    siginfo_t sent{};
    const int signal = sigwaitinfo(&relayed_, &sent);
    if (signal < 0 || signal == SIGCHLD) continue;
    const bool has_it = was_sent_to_group(signal) && getpgid(child) == getpgrp();
    if (!has_it && sent.si_pid != child) kill(child, signal);
  }
  return status;
}

// The kernel signals a group's youngest members first, so the witness has its copy by now.
bool SignalRelay::was_sent_to_group(int signal) const {
  bool seen = false;
  send(line_to_witness_.get(), &signal, sizeof signal, MSG_NOSIGNAL);
  recv(line_to_witness_.get(), &seen, sizeof seen, 0);
  return seen;
}

}  // namespace whofreed
