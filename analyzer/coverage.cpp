#include "analyzer/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/trace/ownership.h"
#include "common/destination.h"

namespace whofreed::report {
namespace {

constexpr size_t kProcessesNamed = 2;
constexpr size_t kMaxProgramName = 60;
constexpr std::string_view kWhyUnwatched =
    "it may be static or setuid, or have been started without the library";
constexpr std::string_view kWhyNoRanks =
    "the job did not start, its programs are static or setuid, its hosts do not share this folder, or the "
    "launcher gives no rank that whofreed knows (then put `whofreed record` before the program)";
constexpr std::string_view kWhyMissing =
    "the job ended early, the library did not reach a host, or files are on a host's own disk (then gather "
    "the folders, and give them all to `whofreed report`)";
constexpr std::string_view kLostErrors =
    "had errors, itself or in a forked child, that are not in the trace or came late to it: the disk was "
    "full, "
    "or the trace was out of reach or truncated";
constexpr std::string_view kUnrecordedPrograms =
    "started programs that could not write a trace: the disk was full, the folder gone or out of their "
    "sight, or their user could not read the library or write to /var/tmp";

// "ranks 1-63", or "./app (pid 7) and ./app (pid 8)"
std::string names_of(const std::vector<const Process*>& processes) {
  const auto is_rank = [](const Process* process) {
    return process->has_rank() && (process->is_program || process->uses_mpi());
  };
  if (std::all_of(processes.begin(), processes.end(), is_rank)) return describe(ranks_of(processes));
  std::vector<std::string> names;
  names.reserve(processes.size());
  for (const Process* process : processes) names.push_back(describe(*process));
  return join_some(names, kProcessesNamed);
}

// Says each thing once, with the processes that it holds for.
class Remarks {
 public:
  void add(const std::string& remark, const Process& process) {
    const auto [entry, is_new] = processes_.try_emplace(remark);
    if (is_new) order_.push_back(remark);
    entry->second.push_back(&process);
  }

  // The processes are named unless there are `process_count` of them.
  [[nodiscard]] std::vector<std::string> sentences(size_t process_count) const {
    std::vector<std::string> sentences;
    for (const std::string& remark : order_) {
      const auto& processes = processes_.at(remark);
      sentences.push_back(
          processes.size() == process_count ? remark : fmt::format("{}; in {}", remark, names_of(processes)));
    }
    return sentences;
  }

  // For remarks that complete "<process> ...".
  [[nodiscard]] std::vector<std::string> of_each() const {
    std::vector<std::string> sentences;
    sentences.reserve(order_.size());
    for (const std::string& remark : order_)
      sentences.push_back(names_of(processes_.at(remark)) + ' ' + remark);
    return sentences;
  }

 private:
  std::vector<std::string> order_;
  std::map<std::string, std::vector<const Process*>> processes_;
};

bool has_gap(const Process& process, trace::Gap gap) { return (process.record.gaps & gap) != 0; }

bool hides_malloc(const Process& process) {
  return has_gap(process, trace::kOwnMalloc) &&
         std::none_of(process.hooks.begin(), process.hooks.end(), [](const Hook& hook) {
           return hook.pool == "own-malloc" && hook.is(trace::HookState::Hooked) &&
                  hook.record.role == trace::PoolRole::Alloc;
         });
}

bool bypasses_shim(const Process& process) {
  return hides_malloc(process) && ownership_of(process).allocations == 0;
}

std::string heap_library(const Process& process) {
  return process.heap_library.empty() ? "the program" : std::string(base_name(process.heap_library));
}

std::string heap_remark(const Process& process) {
  const std::string calls = hides_malloc(process) ? "new and delete" : "malloc and free, new and delete";
  if (process.record.heap == trace::Heap::Foreign) return calls + ", served by " + heap_library(process);
  return fmt::format("{}, served by {}, with guard bytes after each block", calls,
                     process.record.heap == trace::Heap::Mimalloc ? "mimalloc and glibc" : "glibc");
}

void add_gaps(const Process& process, Remarks& remarks) {
  const auto add_if = [&](bool holds, const std::string& remark) {
    if (holds) remarks.add(remark, process);
  };
  const bool ended = process.ending.how != Ending::How::Running;
  add_if(hides_malloc(process),
         fmt::format("malloc and free, which {} defines for itself and which could not be hooked",
                     heap_library(process)));
  add_if(process.record.heap == trace::Heap::Foreign,
         "overflows, since the program's own allocator leaves no guard bytes");
  add_if(has_gap(process, trace::kOwnOperators), "the pairing of new and delete, which the program replaces");
  add_if(has_gap(process, trace::kNoUnwinder),
         "callers: libunwind could not be loaded, so stacks have one frame");
  add_if(has_gap(process, trace::kUntracked), "some blocks, since the ledger ran out of memory");
  add_if(has_gap(process, trace::kStacksFull), "some stacks, since their table ran out of memory");
  add_if(has_gap(process, trace::kHandoffsFull),
         "the later of very many distinct cross-thread frees, which are only counted");
  add_if(has_gap(process, trace::kMpiUnhooked), "some MPI functions, which could not be hooked");
  add_if(has_gap(process, trace::kGpuUnhooked), "some GPU functions, which could not be hooked");
  add_if(has_gap(process, trace::kOnlyChosen), "the programs that --only leaves out");
  add_if(has_gap(process, trace::kNoLeakScan),
         fmt::format(
             "leaks on the heap{}: ptrace could not stop the threads, as after a change of user or under a "
             "debugger; one was inside realloc; or not every allocation and free is seen",
             process.record.leak_scans > 0 ? ", in some of the searches" : ""));
  add_if(process.record.heap == trace::Heap::Foreign && process.record.leak_scans > 0 &&
             !has_gap(process, trace::kAllocatorIsNoRoot),
         "leaked blocks that the program's own allocator still points to from its caches, which may be many");
  add_if(process.record.leaks != 0 && process.record.leak_scans == 0 &&
             !has_gap(process, trace::kNoLeakScan) && process.ending.how != Ending::How::Exec,
         ended ? "leaks: the process ended without the exit at which they are searched for"
               : "leaks, which are searched for at a snapshot and at exit");
  add_if(has_gap(process, trace::kNoChecker),
         "some snapshots: the process that takes them could not be started");
  add_if(has_gap(process, trace::kChildUnrecorded),
         "children that could not write a trace: the disk was full, or the folder out of their reach");
  add_if(has_gap(process, trace::kHistoryCut), "part of the history, whose events could not be written");
  add_if(process.gpu.is_used(),
         "what kernels do with memory, and how long they run: all times are the host's");
  add_if(process.record.quarantine_bytes == 0,
         "writes after free and stale frees of reused blocks: the quarantine is off");
  add_if(process.record.checked == 0 && ended,
         "damage to the blocks still in use: the process ended before they could be checked");
  add_if(process.record.checked == 0 && !ended,
         "damage to the blocks in use, which are checked when the process ends");
  add_if(process.header.lost_records > 0,
         "evidence that did not fit into the trace: the disk was full, or the file at its limit or out of "
         "reach");
  add_if(has_lower_bound_counters(process),
         "the latest counts: the trace is buffered, so its counters are lower bounds");
  add_if(process.became_unwatched,
         fmt::format("{}, which left no trace after exec: {}", process.ending.target, kWhyUnwatched));
}

std::vector<std::string> unwatched_programs(const Trace& trace) {
  std::vector<std::string> sentences;
  for (const Launch& launch : trace.launches) {
    if (launch.watched) continue;
    if (!launch.only.empty()) {
      sentences.push_back(
          fmt::format("no process of {} matched --only {}, or the one that did is static or setuid",
                      describe(launch), launch.only));
      continue;
    }
    sentences.push_back(launch.is_launcher
                            ? fmt::format("no rank of {} left a trace: {}", describe(launch), kWhyNoRanks)
                            : fmt::format("{} left no trace: {}", describe(launch), kWhyUnwatched));
  }
  Remarks programs;
  for (const Process& process : trace.processes) {
    if (process.is_program && process.became_unwatched) {
      programs.add(fmt::format("became {}, which left no trace: {}", process.ending.target, kWhyUnwatched),
                   process);
    } else if (process.is_program && process.ending.how != Ending::How::Exec && bypasses_shim(process)) {
      programs.add("has a malloc of its own that could not be hooked, so none of its allocations was seen",
                   process);
    }
  }
  std::ranges::move(programs.of_each(), std::back_inserter(sentences));
  if (trace.processes.empty() && sentences.empty()) sentences.emplace_back("the trace holds no process");
  return sentences;
}

std::vector<std::string> lost_errors(const Trace& trace) {
  Remarks remarks;
  for (const Process& process : trace.processes) {
    if (has_gap(process, trace::kErrorsLost)) remarks.add(std::string(kLostErrors), process);
  }
  return remarks.of_each();
}

std::vector<std::string> unrecorded_children(const Trace& trace) {
  std::set<std::pair<std::string_view, uint32_t>> with_spare_files;
  for (const Process& process : trace.processes)
    with_spare_files.emplace(process.launch, process.record.spare_owner);
  Remarks remarks;
  for (const Process& process : trace.processes) {
    if (has_gap(process, trace::kProgramUnrecorded)) remarks.add(std::string(kUnrecordedPrograms), process);
    for (const uint32_t owner : process.record.spare_owners_below) {
      if (owner == 0 || with_spare_files.contains({process.launch, owner})) continue;
      // It stays empty if the program could not be started, or was not to be watched.
      if (const SparePath folder = spare_folder(process.launch, owner - 1);
          !is_private_folder(folder.c_str(), owner - 1))
        remarks.add(fmt::format("started processes that were denied the trace's folder, and their spare one, "
                                "{}, is deleted or on another host",
                                folder.view()),
                    process);
    }
  }
  return remarks.of_each();
}

std::vector<std::string> missing_ranks(const std::vector<Job>& jobs) {
  std::vector<std::string> sentences;
  for (const Job& job : jobs) {
    if (!job.missing.empty())
      sentences.push_back(fmt::format("{} left no trace: {}", describe(job.missing), kWhyMissing));
  }
  return sentences;
}

void add_watched(const Process& process, Remarks& remarks) {
  if (!bypasses_shim(process)) remarks.add(heap_remark(process), process);
  if (process.uses_mpi())
    remarks.add(
        "MPI: the buffers of point-to-point and collective calls, pending requests, and MPI_Alloc_mem",
        process);
  if (process.gpu.is_used())
    remarks.add("GPU: allocations and frees, the ranges of copies and fills, and failed calls", process);
  if (process.record.leak_scans > 0)
    remarks.add("leaks: heap blocks that nothing points to. Those that can still be reached are not leaks",
                process);
  if (process.record.spare_owner != 0)
    remarks.add(fmt::format("processes that were denied the trace's folder, and recorded in {}",
                            std::filesystem::path(process.file.name).parent_path().string()),
                process);
}

}  // namespace

std::string_view headline_of(Shortfall shortfall) {
  return pick(shortfall, {"the program was not watched", "errors could not be recorded",
                          "some processes could not be recorded", "ranks are missing"});
}

Coverage coverage_of(const Trace& trace, const std::vector<Job>& jobs, const std::vector<GuardUse>& guards) {
  Remarks watched;
  Remarks gaps;
  for (const Process& process : trace.processes) {
    add_watched(process, watched);
    add_gaps(process, gaps);
  }
  const size_t count = trace.processes.size();
  Coverage coverage{.watched = watched.sentences(count), .not_watched = gaps.sentences(count)};
  const auto add_shortfall = [&](Shortfall shortfall, std::vector<std::string> sentences) {
    if (coverage.unwatched_programs.empty()) coverage.shortfall = shortfall;
    std::ranges::move(sentences, std::back_inserter(coverage.unwatched_programs));
  };
  add_shortfall(Shortfall::Unwatched, unwatched_programs(trace));
  add_shortfall(Shortfall::LostErrors, lost_errors(trace));
  add_shortfall(Shortfall::UnrecordedChildren, unrecorded_children(trace));
  add_shortfall(Shortfall::MissingRanks, missing_ranks(jobs));
  bool has_guards = false;
  for (const GuardUse& use : guards) {
    if (use.guarded == 0) continue;
    has_guards = true;
    coverage.watched.push_back(
        fmt::format("--guard {}: {} on protected pages", use.rule, counted(use.guarded, "block")));
  }
  coverage.not_watched.push_back(
      fmt::format("pools without a description, bad writes inside any pool, and the program's own reads{}",
                  has_guards ? " of unguarded blocks" : ""));
  return coverage;
}

std::string program_name(const Invocation& process) {
  const std::string program = process.command.empty() ? "process" : process.command.front();
  return program.size() > kMaxProgramName ? clipped(base_name(program), kMaxProgramName) : program;
}

std::string describe(const Invocation& process) {
  return fmt::format("{} (pid {})", program_name(process), process.pid);
}

}  // namespace whofreed::report
