#include "analyzer/snapshot/command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <chrono>
#include <fstream>
#include <thread>

#include "analyzer/launch/descriptor.h"
#include "analyzer/prose.h"
#include "analyzer/snapshot/watched_process.h"
#include "analyzer/trace/records.h"

namespace whofreed {
namespace {

using namespace std::chrono_literals;

constexpr size_t kHeadSize = size_t{64} << 10;  // the two records come after a few texts
constexpr auto kTimeToNotice = 50ms;
constexpr auto kTimeToNoticeUnaided = 3s;

struct TraceHead {
  trace::Process process;
  trace::Snapshots snapshots;
  trace::Ref snapshots_at = 0;
};

TraceHead read_head(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), file.string());
  std::string bytes(kHeadSize, '\0');
  stream.read(bytes.data(), kHeadSize);
  const report::Records records(bytes);
  TraceHead head;
  records.for_each<trace::Process>(
      [&](const trace::Process& process, trace::Ref) { head.process = process; });
  records.for_each<trace::Snapshots>([&](const trace::Snapshots& snapshots, trace::Ref ref) {
    head.snapshots = snapshots;
    head.snapshots_at = ref;
  });
  if (head.snapshots_at == 0)
    throw std::runtime_error(file.string() + " could not be written, so it takes no snapshot");
  return head;
}

uint32_t request_through_trace(const std::filesystem::path& file, trace::Ref snapshots_at) {
  const Descriptor descriptor(checked(open(file.c_str(), O_RDWR | O_CLOEXEC), file));
  auto* bytes =
      static_cast<char*>(mmap(nullptr, kHeadSize, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor.get(), 0));
  checked(bytes == MAP_FAILED ? -1 : 0, file);
  uint32_t& requested = reinterpret_cast<trace::Snapshots*>(bytes + snapshots_at)->requested;
  const uint32_t request = ++std::atomic_ref(requested);
  syscall(SYS_futex, &requested, FUTEX_WAKE, 1);
  munmap(bytes, kHeadSize);
  return request;
}

template <typename Done>
bool wait_until(Done done, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (; !done(); std::this_thread::sleep_for(2ms)) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
  }
  return true;
}

bool has_reached(uint32_t counter, uint32_t request) { return static_cast<int32_t>(counter - request) >= 0; }

WatchedProcess::Ring request_snapshot(const WatchedProcess& process, pid_t pid) {
  const std::filesystem::path file = process.path_from_here(process.mapped_trace());
  const TraceHead head = process.mapped_trace().empty() ? TraceHead{} : read_head(file);
  // A forked child has its parent's until it allocates.
  const bool is_mapped = head.process.pid == process.own_pid();
  const uint32_t request = is_mapped ? request_through_trace(file, head.snapshots_at) : 0;
  const auto is_noticed = [&] { return has_reached(read_head(file).snapshots.noticed, request); };
  try {
    if (!is_mapped || !wait_until(is_noticed, kTimeToNotice)) {
      const WatchedProcess::Ring ring = process.ring_doorbell();
      if (!is_mapped) return ring;
    }
  } catch (const std::system_error& refusal) {
    if (!is_mapped)
      throw std::runtime_error(fmt::format(
          "process {} has no mapped trace of its own to be asked through, and cannot be woken ({}); "
          "record to a local disk, or with --check-every",
          pid, refusal.what()));
    if (!wait_until(is_noticed, kTimeToNoticeUnaided))
      throw std::runtime_error(fmt::format(
          "process {} is idle and cannot be woken ({}); it takes the snapshot when it next allocates", pid,
          refusal.what()));
  }
  return {process.mapped_trace(), request};
}

void take_snapshot(pid_t pid, std::chrono::seconds patience) {
  const WatchedProcess process(pid);
  const uint64_t asked_at =
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  const WatchedProcess::Ring ring = request_snapshot(process, pid);
  const std::filesystem::path file = process.path_from_here(ring.trace);
  TraceHead head;
  const auto is_answered = [&] {
    if (!process.is_running()) throw std::runtime_error(fmt::format("process {} has ended", pid));
    head = read_head(file);
    return has_reached(head.snapshots.answered, ring.request);
  };
  if (!wait_until(is_answered, patience))
    throw std::runtime_error(
        fmt::format("process {} has not finished its snapshot in {} s", pid, patience.count()));
  if ((head.process.gaps & trace::kNoChecker) != 0 && head.snapshots.latest_at < asked_at)
    throw std::runtime_error(fmt::format("process {} may not start the process that takes snapshots", pid));
  fmt::print("snapshot {} of process {} took {:.0f} ms, and is in {}\n", head.snapshots.taken, pid,
             static_cast<double>(head.snapshots.latest_time) / 1e6,
             report::printable(std::filesystem::path(ring.trace).parent_path().string()));
}

}  // namespace

void add_snapshot_command(CLI::App& app) {
  struct Request {
    pid_t pid = 0;
    int seconds = 60;
  };
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand(
      "snapshot", "Have a running process check its blocks now, and write out its counters");
  command.footer("`whofreed report` then shows what it found, and what has grown since earlier snapshots.");
  command.add_option("PID", request->pid, "A watched process on this host")
      ->required()
      ->check(CLI::Range(1, INT_MAX).description(""));
  command.add_option("--timeout", request->seconds, "How long to wait for it")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, INT_MAX).description(""))
      ->capture_default_str();
  command.callback([request] { take_snapshot(request->pid, std::chrono::seconds(request->seconds)); });
}

}  // namespace whofreed
