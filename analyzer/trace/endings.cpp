#include "analyzer/trace/endings.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>
#include <tuple>

#include "analyzer/pack/reader.h"
#include "common/crash_signals.h"
#include "common/destination.h"

namespace whofreed::report {
namespace {

using How = Ending::How;

// The images of one process, oldest first.
using Images = std::vector<Process*>;

std::vector<Images> group_images(std::vector<Process>& processes) {
  std::vector<Images> groups;
  std::map<std::tuple<std::string_view, uint32_t, uint64_t>, size_t> index;
  for (Process& process : processes) {
    const auto [entry, is_new] =
        index.try_emplace({process.host, process.pid, process.record.start_ticks}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(&process);
  }
  return groups;
}

bool is_running(const Process& process) {
  if (process.file.packed) return process.file.packed->entry.running_at != 0;
  return process.host == host_name().view() && process.record.start_ticks != 0 &&
         start_ticks(static_cast<int>(process.pid)) == process.record.start_ticks;
}

// MPICH's launcher exits after a failure without waiting for the ranks that it is killing.
void await_killed_ranks(const Trace& trace) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  for (const Launch& launch : trace.launches) {
    if (!launch.is_launcher || launch.ending.is_success()) continue;
    for (const Process& process : trace.processes) {
      if (process.launch != launch.launch || process.ending.how != How::Unknown || process.file.packed)
        continue;
      while (std::chrono::steady_clock::now() < deadline && is_running(process))
        std::this_thread::sleep_for(5ms);
    }
  }
}

void add_unseen_crash(Process& process) {
  const auto is_crash = [](const RawFinding& finding) { return finding.record.kind == trace::Kind::Crash; };
  if (std::any_of(process.findings.begin(), process.findings.end(), is_crash)) return;
  RawFinding crash{.record = {.kind = trace::Kind::Crash, .count = 1, .signal = process.ending.value}};
  crash.events.push_back({.record = {.role = trace::Role::Call, .thread = {.pid = process.pid}}});
  process.findings.push_back(std::move(crash));
}

// Then the programs before it and after it may have been left out on purpose.
bool is_chosen(const Process& process) { return (process.record.gaps & trace::kOnlyChosen) != 0; }

void settle(const Images& images, const Launch* launch) {
  for (size_t i = 0; i + 1 < images.size(); ++i) {
    // An exec made by a raw system call shows only in that another image follows.
    const auto& command = images[i + 1]->command;
    if (images[i]->ending.how == How::Unknown) {
      images[i]->ending = {How::Exec, 0, command.empty() ? "" : command.front()};
    }
  }
  Process& last = *images.back();
  last.became_unwatched = last.ending.how == How::Exec && !is_chosen(last);
  if (last.ending.how != How::Unknown) return;
  if (launch != nullptr && launch->ending.how != How::Unknown) {
    last.ending = launch->ending;
    if (is_fault(last.ending)) add_unseen_crash(last);
  } else if (is_running(last)) {
    last.ending.how = How::Running;
  }
}

}  // namespace

void settle_endings(Trace& trace) {
  await_killed_ranks(trace);
  // A launch that `run` did not record began with its oldest process.
  std::map<std::string_view, Launch*> awaited;
  for (Launch& launch : trace.launches) awaited[launch.launch] = &launch;
  for (const Process& process : trace.processes) awaited.try_emplace(process.launch, nullptr);

  std::set<std::tuple<std::string_view, bool, int>> begun_ranks;
  std::set<std::string_view> with_ranks;
  for (const Images& images : group_images(trace.processes)) {
    const Process& first = *images.front();
    const auto entry = awaited.find(first.launch);
    Launch* launch = entry != awaited.end() ? entry->second : nullptr;
    const bool is_launched = launch != nullptr && launch->pid == first.pid && launch->host == first.host;
    const bool is_program = entry != awaited.end() && (launch == nullptr || is_launched || is_chosen(first));
    if (is_program) {
      awaited.erase(entry);
      if (launch != nullptr) launch->watched = true;
    }
    const bool begins_rank =
        first.has_rank() && begun_ranks.emplace(first.run, first.has_inner_rank(), first.rank()).second;
    for (Process* image : images) image->is_program = is_program || begins_rank;
    settle(images, is_launched ? launch : nullptr);
    if (first.has_rank()) with_ranks.insert(first.launch);
  }
  for (Launch& launch : trace.launches) {
    launch.watched |= launch.is_launcher && with_ranks.contains(launch.launch);
  }
}

bool is_fault(const Ending& ending) {
  return ending.how == How::Signal && std::ranges::count(kCrashSignals, ending.value) > 0;
}

uint64_t watched_until(const Process& process) {
  if (process.ending.how != How::Running) return process.record.ended_at;
  if (process.file.packed) return process.file.packed->entry.running_at;
  return wall_clock();
}

std::string describe(const Ending& ending) {
  switch (ending.how) {
    case How::Exit:
      return fmt::format("exit {}", ending.value);
    case How::Signal: {
      const std::string name = signal_name(ending.value);
      return name.starts_with("SIG") ? fmt::format("signal {} ({})", ending.value, name) : name;
    }
    case How::Exec:
      return ending.target.empty() ? "exec" : "exec " + ending.target;
    case How::MpiAbort:
      return fmt::format("MPI_Abort {}", ending.value);
    case How::Running:
      return "running";
    default:
      return "unknown";
  }
}

std::string signal_name(int signal) {
  // sigabbrev_np needs glibc 2.32. These are the numbers of x86-64 and aarch64.
  constexpr std::array kNames{"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                              "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                              "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                              "XFSZ", "VTALRM", "PROF", "WINCH", "IO",   "PWR",  "SYS"};
  const size_t index = static_cast<size_t>(signal) - 1;
  return index < kNames.size() ? fmt::format("SIG{}", kNames[index]) : fmt::format("signal {}", signal);
}

}  // namespace whofreed::report
