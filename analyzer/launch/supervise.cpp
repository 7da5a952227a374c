#include "analyzer/launch/supervise.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>

#include "analyzer/launch/descriptor.h"
#include "analyzer/launch/signal_relay.h"

namespace whofreed {

Ending supervise(const Program& program) {
  const SignalRelay signals;
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  const Descriptor failure_in(ends[0]);
  Descriptor failure_out(ends[1]);

  const pid_t child = checked(fork(), "cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // the one fatal signal that cannot be relayed
    signals.restore();
    const int error = execute(program);
    _exit(write(failure_out.get(), &error, sizeof error) > 0 ? 0 : kNotExecutableStatus);
  }
  failure_out.reset();
  int error = 0;
  const bool failed = read(failure_in.get(), &error, sizeof error) > 0;
  const int status = signals.relay_until_end(child);
  if (failed) throw CannotStart(program.path, error);
  if (WIFSIGNALED(status)) return {child, true, WTERMSIG(status)};
  return {child, false, WEXITSTATUS(status)};
}

}  // namespace whofreed
