#include "analyzer/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analyzer/prose.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

constexpr size_t kProcessesNamed = 2;
constexpr size_t kMaxProgramName = 60;
constexpr std::string_view kWhyUnwatched =
    "it may be static or setuid, or have been started without the library";

// Says each thing once, with the processes that it holds for unless that is all of them.
class Remarks {
 public:
  void add(const std::string& remark, const Process& process) {
    const auto [entry, is_new] = processes_.try_emplace(remark);
    if (is_new) order_.push_back(remark);
    entry->second.push_back(describe(process));
  }

  [[nodiscard]] std::vector<std::string> sentences(size_t process_count) const {
    std::vector<std::string> sentences;
    for (const std::string& remark : order_) {
      const auto& names = processes_.at(remark);
      sentences.push_back(names.size() == process_count
                              ? remark
                              : fmt::format("{}; in {}", remark, join_some(names, kProcessesNamed)));
    }
    return sentences;
  }

 private:
  std::vector<std::string> order_;
  std::map<std::string, std::vector<std::string>> processes_;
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
  add_if(process.record.quarantine_bytes == 0,
         "writes after free and stale frees of reused blocks: the quarantine is off");
  add_if(process.record.checked == 0 && ended,
         "damage to the blocks still in use: the process ended before they could be checked");
  add_if(process.record.checked == 0 && !ended,
         "damage to the blocks in use, which are checked when the process ends");
  add_if(process.header.lost_records > 0,
         "evidence that did not fit into the trace: the disk was full, or the file at its limit");
  add_if(has_lower_bound_counters(process),
         "the latest counts: the trace is buffered, so its counters are lower bounds");
  add_if(process.became_unwatched,
         fmt::format("{}, which left no trace after exec: {}", process.ending.target, kWhyUnwatched));
}

std::vector<std::string> unwatched_programs(const Trace& trace) {
  std::vector<std::string> sentences;
  for (const Launch& launch : trace.launches) {
    if (!launch.watched)
      sentences.push_back(fmt::format("{} left no trace: {}", describe(launch), kWhyUnwatched));
  }
  for (const Process& process : trace.processes) {
    if (process.is_program && process.became_unwatched) {
      sentences.push_back(fmt::format("{} became {}, which left no trace: {}", describe(process),
                                      process.ending.target, kWhyUnwatched));
    } else if (process.is_program && process.ending.how != Ending::How::Exec && bypasses_shim(process)) {
      sentences.push_back(fmt::format(
          "{} has a malloc of its own that could not be hooked, so none of its allocations was seen",
          describe(process)));
    }
  }
  if (trace.processes.empty() && sentences.empty()) sentences.emplace_back("the trace holds no process");
  return sentences;
}

}  // namespace

Coverage coverage_of(const Trace& trace) {
  Remarks watched;
  Remarks gaps;
  for (const Process& process : trace.processes) {
    if (!bypasses_shim(process)) watched.add(heap_remark(process), process);
    add_gaps(process, gaps);
  }
  const size_t count = trace.processes.size();
  Coverage coverage{unwatched_programs(trace), watched.sentences(count), gaps.sentences(count)};
  coverage.not_watched.emplace_back(
      "pools without a description, bad writes inside any pool, GPU memory, MPI calls, and reads of any "
      "kind");
  return coverage;
}

std::string describe(const Invocation& process) {
  const std::string program = process.command.empty() ? "process" : process.command.front();
  return fmt::format(
      "{} (pid {})",
      program.size() > kMaxProgramName ? clipped(base_name(program), kMaxProgramName) : program, process.pid);
}

}  // namespace whofreed::report
