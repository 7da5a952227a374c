#include "shim/leaks/interrupted_calls.h"

#include <sys/socket.h>

#include "common/interrupted_call.h"
#include "shim/base/fork_page.h"
#include "shim/base/proc_files.h"
#include "shim/base/word_map.h"

namespace whofreed::leaks {
namespace {

constexpr long kEpollPwait2 = 441;

enum class Timeout : uint8_t { Milliseconds, Timespec, OfReceiving, OfSending };

struct TimedCall {
  long number;
  Timeout timeout;
  size_t position;  // of the timeout, or of the socket that has it
  long result;      // when the time is up
};

constexpr std::array<TimedCall, 18> kTimedCalls{{{SYS_epoll_wait, Timeout::Milliseconds, 3, 0},
                                                 {SYS_epoll_pwait, Timeout::Milliseconds, 3, 0},
                                                 {kEpollPwait2, Timeout::Timespec, 3, 0},
                                                 {SYS_io_getevents, Timeout::Timespec, 4, 0},
                                                 {SYS_rt_sigtimedwait, Timeout::Timespec, 2, -EAGAIN},
                                                 {SYS_semtimedop, Timeout::Timespec, 3, -EAGAIN},
                                                 {SYS_accept, Timeout::OfReceiving, 0, -EAGAIN},
                                                 {SYS_accept4, Timeout::OfReceiving, 0, -EAGAIN},
                                                 {SYS_read, Timeout::OfReceiving, 0, -EAGAIN},
                                                 {SYS_readv, Timeout::OfReceiving, 0, -EAGAIN},
                                                 {SYS_recvfrom, Timeout::OfReceiving, 0, -EAGAIN},
                                                 {SYS_recvmsg, Timeout::OfReceiving, 0, -EAGAIN},
                                                 {SYS_recvmmsg, Timeout::OfReceiving, 0, -EAGAIN},
                                                 {SYS_write, Timeout::OfSending, 0, -EAGAIN},
                                                 {SYS_writev, Timeout::OfSending, 0, -EAGAIN},
                                                 {SYS_sendto, Timeout::OfSending, 0, -EAGAIN},
                                                 {SYS_sendmsg, Timeout::OfSending, 0, -EAGAIN},
                                                 {SYS_connect, Timeout::OfSending, 0, -EINPROGRESS}}};

// A restarted call waits its whole time again, so frequent searches would keep it from ever timing out. These
// are the calls that the last search restarted, by their mark, with the time at which one was first seen.
constinit WordMap restarted_waits;
constinit WordMap waits_of_this_search;

// In nanoseconds; 0 for none.
uint64_t timeout_of(const TimedCall& call, const TracedRegisters& registers) {
  const uintptr_t argument = registers.call_argument(call.position);
  if (call.timeout == Timeout::Milliseconds)
    return std::max(static_cast<int>(argument), 0) * (kSecond / 1000);
  if (call.timeout == Timeout::Timespec) {
    const auto time =
        ReadablePages().contains(argument, sizeof(timespec)) ? load<timespec>(argument) : timespec{};
    return std::min<uint64_t>(time.tv_sec, UINT32_MAX) * kSecond + time.tv_nsec;
  }
  timeval time{};
  socklen_t size = sizeof time;
  kernel(SYS_getsockopt, argument, SOL_SOCKET,
         call.timeout == Timeout::OfReceiving ? SO_RCVTIMEO : SO_SNDTIMEO, &time, &size);
  return std::min<uint64_t>(time.tv_sec, UINT32_MAX) * kSecond + time.tv_usec * 1000;
}

uint64_t mark_of_wait(int tid, const TracedRegisters& registers, uint64_t sleeps) {
  uint64_t mark = combine(combine(tid, sleeps), registers.call_number());
  for (const uintptr_t value : registers.for_unwinding().values) mark = combine(mark, value);
  return mark | 1;
}

bool is_overdue(int tid, const TracedRegisters& registers, uint64_t timeout) {
  // Until the next search, a thread that stays in its call goes to sleep there, and then in the stop.
  constexpr uint64_t kSleepsBetweenSearches = 2;
  const FixedText<64> status("/proc/", fork_page.pid.load(), "/task/", tid, "/status");
  const uint64_t sleeps = labelled_number(status.c_str(), "voluntary_ctxt_switches:").value_or(0);
  const uint64_t now = steady_nanoseconds();
  const uint64_t seen_at = restarted_waits.find(mark_of_wait(tid, registers, sleeps));
  if (seen_at != 0 && now - seen_at >= timeout) return true;
  waits_of_this_search.store(mark_of_wait(tid, registers, sleeps + kSleepsBetweenSearches),
                             seen_at != 0 ? seen_at : now);
  return false;
}

}  // namespace

bool hide_interruption(int tid, TracedRegisters& registers) {
  const long number = registers.call_number();
  if (!should_restart_call(number, registers.call_result())) return false;
  const auto* call =
      std::find_if(kTimedCalls.begin(), kTimedCalls.end(), [&](auto& each) { return each.number == number; });
  const uint64_t timeout = call != kTimedCalls.end() ? timeout_of(*call, registers) : 0;
  registers.set_call_result(timeout != 0 && is_overdue(tid, registers, timeout) ? call->result
                                                                                : kRestartUnlessHandled);
  return true;
}

void forget_ended_waits() {
  restarted_waits.clear();
  waits_of_this_search.update_each(
      [](uint64_t mark, uint64_t seen_at) { return restarted_waits.store(mark, seen_at), seen_at; });
  waits_of_this_search.clear();
}

}  // namespace whofreed::leaks
