#include "shim/leaks/stopped_threads.h"

#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <utility>

#include "shim/base/fork_page.h"
#include "shim/base/lock.h"
#include "shim/base/proc_files.h"
#include "shim/checker/checker.h"
#include "shim/leaks/interrupted_calls.h"

namespace whofreed::leaks {
namespace {

using TaskPath = FixedText<64>;

// Not a thread that is gone or ending, nor one that the kernel runs for io_uring.
bool can_run_code(const TaskPath& folder, int tid) {
  constexpr uint64_t kExiting = 0x4;
  constexpr uint64_t kIoWorker = 0x10;
  constexpr int kFieldsBeforeFlags = 6;
  const File file(TaskPath(folder.view(), '/', tid, "/stat").c_str(), O_RDONLY);
  if (!file.is_open()) return file.descriptor() != -ENOENT && file.descriptor() != -ESRCH;
  std::array<char, 256> buffer;
  std::string_view fields(buffer.data(), file.read(buffer));
  if (fields.empty()) return false;
  fields.remove_prefix(fields.rfind(')') + 1);
  for (int field = 0; field < kFieldsBeforeFlags; ++field) take_word(fields);
  return (number_in(fields) & (kExiting | kIoWorker)) == 0;
}

TaskPath programs_tasks() { return TaskPath("/proc/", fork_page.pid.load(), "/task"); }

// The /proc of another pid namespace has other numbers.
bool has_own_proc() {
  std::array<char, 16> link;
  const long length = kernel(SYS_readlinkat, AT_FDCWD, "/proc/self", link.data(), link.size());
  return length > 0 &&
         std::cmp_equal(number_in({link.data(), static_cast<size_t>(length)}), kernel(SYS_getpid));
}

long transfer_registers(int request, int tid, int set, iovec& place) {
  return kernel(SYS_ptrace, request, tid, set, &place);
}

}  // namespace

bool is_only_thread() {
  size_t count = 0;
  aside([&] {
    const TaskPath folder("/proc/self/task");
    if (!for_each_numbered_entry(folder.c_str(),
                                 [&](int tid) { count += count < 2 && can_run_code(folder, tid) ? 1 : 0; }))
      count = 0;
  });
  return count == 1;
}

bool survives_ptrace() {
  static constinit std::atomic<bool> is_fatal;
  if (is_fatal.exchange(true)) return false;
  kernel(SYS_ptrace, PTRACE_SEIZE, 0, 0, 0);  // there is no thread 0
  is_fatal = false;
  return true;
}

StoppedThreads::StoppedThreads(const StillThread* asker) {
  if (asker != nullptr) threads_.push_back(*asker);
  sorted_ = threads_.size();
  if (!is_checker()) return;
  has_all_ = has_own_proc();
  // A thread may start another before it stops.
  for (bool is_growing = true; is_growing && has_all();) {
    has_all_ = interrupt_new_threads();
    is_growing = threads_.size() > sorted_;
    size_t kept = sorted_;
    for (size_t index = sorted_; index < threads_.size(); ++index) {
      if (wait_for_stop(threads_[index])) threads_[kept++] = threads_[index];
    }
    while (threads_.size() > kept) threads_.pop_back();
    std::sort(threads_.begin(), threads_.end(), [](auto& one, auto& other) { return one.tid < other.tid; });
    sorted_ = kept;
  }
  forget_ended_waits();
}

StoppedThreads::~StoppedThreads() {
  for (const StillThread& thread : threads_) {
    if (thread.is_traced) kernel(SYS_ptrace, PTRACE_DETACH, thread.tid, 0, thread.signal);
  }
}

const StillThread* StoppedThreads::find(int tid) const {
  const std::span sorted = all().first(sorted_);
  const auto found =
      std::partition_point(sorted.begin(), sorted.end(), [&](auto& each) { return each.tid < tid; });
  return found != sorted.end() && found->tid == tid ? &*found : nullptr;
}

bool StoppedThreads::interrupt_new_threads() {
  const TaskPath folder = programs_tasks();
  bool is_refused = false;
  const auto interrupt = [&](int tid) {
    if (is_refused || find(tid) != nullptr || !can_run_code(folder, tid)) return;
    if (kernel(SYS_ptrace, PTRACE_SEIZE, tid, 0, 0) != 0) {
      is_refused = can_run_code(folder, tid);
      return;
    }
    threads_.push_back({.tid = tid, .is_traced = true});
    kernel(SYS_ptrace, PTRACE_INTERRUPT, tid, 0, 0);
  };
  return for_each_numbered_entry(folder.c_str(), interrupt) && !is_refused;
}

// False if it has not stopped. The checker's end then lets it go.
bool StoppedThreads::wait_for_stop(StillThread& thread) {
  int status = 0;
  has_all_ &= patience_.wait_until([&] {
    // The end of the first thread is not reported while others live.
    return kernel(SYS_wait4, thread.tid, &status, __WALL | WNOHANG, nullptr) != 0 ||
           (thread.tid == fork_page.pid && !can_run_code(programs_tasks(), thread.tid));
  });
  if (!WIFSTOPPED(status)) return false;
  if (status >> 16 != PTRACE_EVENT_STOP) thread.signal = WSTOPSIG(status);
  TracedRegisters registers{};
  iovec place{&registers, sizeof registers};
  has_all_ &= transfer_registers(PTRACE_GETREGSET, thread.tid, NT_PRSTATUS, place) == 0;
  thread.registers = registers.for_unwinding();
  if (hide_interruption(thread.tid, registers))
    transfer_registers(PTRACE_SETREGSET, thread.tid, NT_PRSTATUS, place);
  return true;
}

std::span<uintptr_t> read_register_set(int tid, int set, std::span<uintptr_t> into) {
  iovec place{into.data(), into.size_bytes()};
  return into.first(
      transfer_registers(PTRACE_GETREGSET, tid, set, place) == 0 ? place.iov_len / sizeof(uintptr_t) : 0);
}

}  // namespace whofreed::leaks
