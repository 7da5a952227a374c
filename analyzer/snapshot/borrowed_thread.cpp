#include "analyzer/snapshot/borrowed_thread.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <thread>

#include "analyzer/launch/descriptor.h"
#include "common/interrupted_call.h"

namespace whofreed {
namespace {

constexpr uint64_t kDirectionFlag = 1U << 10;
// These are newer than the oldest headers that whofreed builds with.
constexpr long kGetRseqConfiguration = 0x420f;
struct RseqConfiguration {
  uint64_t area;
  std::array<uint32_t, 4> rest;
};
constexpr size_t kRseqSectionOffset = 8;

template <typename Address = uintptr_t, typename Data = uintptr_t>
long trace_thread(long request, pid_t thread, Address address = 0, Data data = 0) {
  return syscall(SYS_ptrace, request, thread, address, data);
}

}  // namespace

BorrowedThread::BorrowedThread(pid_t thread) : thread_(thread) {
  checked(trace_thread(PTRACE_SEIZE, thread_), "ptrace");
  stop();
  // The kernel would forget to abort the sequence.
  for (int attempt = 0; attempt < 100 && is_in_restartable_sequence(); ++attempt) run_briefly();
}

BorrowedThread::~BorrowedThread() {
  if (is_diverted_) trace_thread(PTRACE_SETSIGMASK, thread_, sizeof blocked_signals_, &blocked_signals_);
  if (should_restart_call(static_cast<long>(registers_.orig_rax), static_cast<long>(registers_.rax)))
    registers_.rax = kRestartUnlessHandled;
  trace_thread(PTRACE_SETREGS, thread_, 0L, &registers_);
  trace_thread(PTRACE_DETACH, thread_);
}

void BorrowedThread::stop() {
  for (int status = 0;;) {
    checked(trace_thread(PTRACE_INTERRUPT, thread_), "ptrace");
    checked(waitpid(thread_, &status, __WALL), "ptrace");
    if (!WIFSTOPPED(status)) throw std::system_error(ESRCH, std::generic_category(), "ptrace");
    if (status >> 16 == PTRACE_EVENT_STOP) break;
    checked(trace_thread(PTRACE_CONT, thread_, 0L, long{WSTOPSIG(status)}), "ptrace");
  }
  if (!is_diverted_) checked(trace_thread(PTRACE_GETREGS, thread_, 0L, &registers_), "ptrace");
}

bool BorrowedThread::is_in_restartable_sequence() const {
  RseqConfiguration configuration{};
  return static_cast<long>(registers_.orig_rax) < 0 &&
         trace_thread(kGetRseqConfiguration, thread_, sizeof configuration, &configuration) > 0 &&
         configuration.area != 0 && read_word(configuration.area + kRseqSectionOffset) != 0;
}

uint64_t BorrowedThread::read_word(uintptr_t address) const {
  uint64_t word = 0;
  checked(trace_thread(PTRACE_PEEKDATA, thread_, address, &word), "ptrace");
  return word;
}

void BorrowedThread::write_word(uintptr_t address, uint64_t value) const {
  checked(trace_thread(PTRACE_POKEDATA, thread_, address, value), "ptrace");
}

void BorrowedThread::divert(uintptr_t function, uintptr_t stack_top) {
  checked(trace_thread(PTRACE_GETSIGMASK, thread_, sizeof blocked_signals_, &blocked_signals_), "ptrace");
  is_diverted_ = true;
  const uint64_t all = ~uint64_t{0};
  checked(trace_thread(PTRACE_SETSIGMASK, thread_, sizeof all, &all), "ptrace");
  user_regs_struct diverted = registers_;
  diverted.rip = function;
  diverted.rsp = stack_top - sizeof function;  // as after a call
  diverted.orig_rax = ~uint64_t{0};            // so that no system call starts again there
  diverted.eflags &= ~kDirectionFlag;
  checked(trace_thread(PTRACE_SETREGS, thread_, 0L, &diverted), "ptrace");
}

void BorrowedThread::run_briefly() {
  checked(trace_thread(PTRACE_CONT, thread_), "ptrace");
  std::this_thread::sleep_for(std::chrono::microseconds(200));
  stop();
}

}  // namespace whofreed
