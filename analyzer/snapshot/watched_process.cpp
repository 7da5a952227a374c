#include "analyzer/snapshot/watched_process.h"

#include <fmt/core.h>

#include <bit>
#include <climits>
#include <csignal>
#include <fstream>

#include "analyzer/snapshot/borrowed_thread.h"
#include "common/doorbell.h"
#include "common/elf/elf_file.h"
#include "common/process_status.h"
#include "common/trace_format.h"

namespace whofreed {
namespace {

constexpr std::string_view kDeletedMark = " (deleted)";
constexpr int kMostSpins = 20'000;

pid_t first_running_thread(pid_t pid) {
  std::error_code no_such_process;
  for (const auto& task :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", pid), no_such_process)) {
    if (const pid_t thread = std::stoi(task.path().filename()); start_ticks(thread) != 0) return thread;
  }
  throw std::runtime_error(fmt::format("there is no process {}", pid));
}

// Ending now would leave the borrowed thread spinning for ever.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before_);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

Doorbell read_doorbell(const BorrowedThread& thread, uintptr_t address) {
  std::array<uint64_t, sizeof(Doorbell) / sizeof(uint64_t)> words{};
  for (size_t index = 0; index < words.size(); ++index) words[index] = thread.read_word(address + 8 * index);
  return std::bit_cast<Doorbell>(words);
}

std::string read_path(const BorrowedThread& thread, uintptr_t address) {
  std::string path;
  while (path.size() < PATH_MAX && path.find('\0') == std::string::npos) {
    const auto letters = std::bit_cast<std::array<char, 8>>(thread.read_word(address + path.size()));
    path.append(letters.begin(), letters.end());
  }
  return path.substr(0, path.find('\0'));
}

}  // namespace

WatchedProcess::WatchedProcess(pid_t pid)
    : pid_(pid), thread_(first_running_thread(pid)), start_ticks_(start_ticks(thread_)) {
  std::ifstream maps(fmt::format("/proc/{}/maps", thread_));
  if (!maps)
    throw std::runtime_error(fmt::format("process {} is another user's; try as that user, or as root", pid));
  for (std::string line; std::getline(maps, line);) {
    const size_t slash = line.find('/');
    if (slash == std::string::npos) continue;
    const std::string path = line.substr(slash);
    if (library_.empty() && path.find("/libwhofreed.so") != std::string::npos) {
      library_ = path;
      library_start_ = std::stoull(line, nullptr, 16);
    }
    if (line.find(" rw-s ") > slash) continue;
    if (path.ends_with(trace::kFileSuffix)) mapped_trace_ = path;
    if (path.ends_with(fmt::format("{}{}", trace::kFileSuffix, kDeletedMark)))
      throw std::runtime_error(fmt::format("the trace of process {} is gone: {}", pid, path));
  }
  if (library_.empty())
    throw std::runtime_error(
        fmt::format("process {} is not watched; start it with `whofreed record`, or give the pid of the "
                    "program that `whofreed run` started",
                    pid));
}

bool WatchedProcess::is_running() const { return start_ticks(thread_) == start_ticks_; }

uint32_t WatchedProcess::own_pid() const {
  std::ifstream status(fmt::format("/proc/{}/status", thread_));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("NStgid:")) return std::stoul(line.substr(line.rfind('\t')));
  }
  return pid_;
}

std::filesystem::path WatchedProcess::path_from_here(const std::string& path) const {
  // After chroot the kernel gives paths as we see them, and in a container as the process does.
  const std::filesystem::path inside = fmt::format("/proc/{}/root{}", thread_, path);
  std::error_code unreadable;
  return exists(inside, unreadable) ? inside : std::filesystem::path(path);
}

uintptr_t WatchedProcess::doorbell_address() const {
  const elf::ElfFile library(path_from_here(library_).c_str());
  const elf::SymbolTable exported = library.symbols(SHT_DYNSYM);
  for (const Elf64_Sym& symbol : exported.symbols) {
    if (exported.name_of(symbol) == Doorbell::kSymbol && symbol.st_size == sizeof(Doorbell))
      return library_start_ + symbol.st_value;
  }
  throw std::system_error(ENOENT, std::generic_category(), library_);
}

WatchedProcess::Ring WatchedProcess::ring_doorbell() const {
  const uintptr_t address = doorbell_address();
  const Uninterrupted uninterrupted;
  BorrowedThread thread(thread_);
  thread.write_word(address + offsetof(Doorbell, request), 0);
  Doorbell bell = read_doorbell(thread, address);
  thread.divert(std::bit_cast<uintptr_t>(bell.ring), std::bit_cast<uintptr_t>(bell.stack_top));
  for (int spin = 0; bell.answer == Doorbell::Answer::None && spin < kMostSpins; ++spin) {
    thread.run_briefly();
    bell = read_doorbell(thread, address);
  }
  if (bell.answer == Doorbell::Answer::Requested)
    return {read_path(thread, std::bit_cast<uintptr_t>(bell.trace_path)), bell.request};
  if (bell.answer == Doorbell::Answer::None)
    throw std::system_error(ETIMEDOUT, std::generic_category(), "ptrace");
  throw std::runtime_error(fmt::format(
      bell.answer == Doorbell::Answer::Idle
          ? fmt::runtime("process {} is left out by --only or --ranks, or is a launcher")
          : fmt::runtime("process {} has not allocated since it was forked, so it has no trace yet"),
      pid_));
}

}  // namespace whofreed
