#include "analyzer/jobs/rank_ends.h"

#include <csignal>
#include <tuple>

#include "analyzer/findings/bug_key.h"
#include "analyzer/findings/resolve.h"
#include "analyzer/symbols/origin.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

using How = Ending::How;

// The most by which the clocks of two hosts are taken to differ.
constexpr uint64_t kClockSkew = 1'000'000'000;

// In rising order of what they say about a rank.
enum class Manner {
  Normal,
  Running,
  Unrecorded,
  Stopped,  // by its launcher, the terminal or the kernel, with a signal that asks it to end
  GaveUp,   // exited or aborted inside an MPI call, as MPI libraries do on errors and when a peer dies
  Failed,
};

struct Fate {
  const Process* process = nullptr;
  Manner manner{};
  std::optional<Event> call;
  const Stack* place = nullptr;  // of the call, or else of the crash

  [[nodiscard]] uint64_t time() const {
    return process->record.ended_at != 0 ? process->record.ended_at : UINT64_MAX;
  }
  [[nodiscard]] bool is_failure() const { return manner >= Manner::GaveUp; }
};

const RawEvent* crash_site(const Process& process) {
  for (const RawFinding& finding : process.findings) {
    if (finding.record.kind != trace::Kind::Crash) continue;
    for (const RawEvent& event : finding.events) {
      if (event.record.role == trace::Role::Call) return &event;
    }
  }
  return nullptr;
}

bool is_inside_mpi(const Stack& stack) {
  const auto own =
      std::find_if(stack.frames.begin(), stack.frames.end(), [&](auto* f) { return stack.owns(*f); });
  return std::any_of(stack.frames.begin(), own, [](const Frame* frame) { return is_in_mpi(*frame); });
}

Manner manner_of_signal(const Fate& fate, const Process& first_of_rank) {
  const Process& process = *fate.process;
  const int signal = process.ending.value;
  if (signal == SIGABRT && (fate.call || (fate.place != nullptr && is_inside_mpi(*fate.place))))
    return Manner::GaveUp;
  const uint32_t sender = process.record.end_sender;
  const bool from_above =
      sender == 0 || sender == first_of_rank.record.parent_pid || sender == process.record.parent_pid;
  const bool asks_to_end = signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGKILL;
  return from_above && asks_to_end ? Manner::Stopped : Manner::Failed;
}

Manner manner_of(const Fate& fate, const Process& first_of_rank) {
  const Process& process = *fate.process;
  switch (process.ending.how) {
    case How::Exit:
      if (process.ending.value == 0 && !skipped_finalize(process)) return Manner::Normal;
      return fate.call ? Manner::GaveUp : Manner::Failed;
    case How::Signal:
      return manner_of_signal(fate, first_of_rank);
    case How::MpiAbort:
      return Manner::Failed;
    case How::Running:
      return Manner::Running;
    default:
      return fate.call ? Manner::GaveUp : Manner::Unrecorded;
  }
}

Fate fate_of(const Process& process, const Process& first_of_rank, Symbolizer& symbolizer) {
  Fate fate{&process};
  const RawEvent* crash = crash_site(process);
  if (process.last_call) {
    fate.call = resolve_event(*process.last_call, process, symbolizer);
  } else if (crash != nullptr && api_of_function(crash->function) == Api::Mpi) {
    fate.call = resolve_event(*crash, process, symbolizer);
  }
  if (fate.call) fate.place = fate.call->stack;
  if (!fate.call && crash != nullptr) fate.place = &symbolizer.stack(process, crash->record.stack);
  fate.manner = manner_of(fate, first_of_rank);
  return fate;
}

// A rank's end is that of its MPI process, unless the process that it began with, such as a wrapper script,
// has more to say. Other children come and go, and count only if their crash is why the rank failed.
Fate fate_of_rank(const std::vector<const Process*>& processes, Symbolizer& symbolizer) {
  const Process& first = *processes.front();
  std::optional<Fate> top;
  std::optional<Fate> program;
  for (const Process* process : processes) {
    if (process->ending.how == How::Exec && !process->became_unwatched) continue;
    const bool is_first = process->pid == first.pid && process->host == first.host;
    const bool is_copy =
        process->record.forked != 0 && program && process->record.parent_pid == program->process->pid;
    const bool is_program = process->uses_mpi() && !is_copy;
    if (!is_first && !is_program) continue;
    const Fate fate = fate_of(*process, first, symbolizer);
    if (is_first) top = fate;
    if (is_program && (!program || fate.manner > program->manner)) program = fate;
  }
  if (program)
    return program->manner < Manner::Stopped && top && top->manner > program->manner ? *top : *program;
  if (!top) return fate_of(first, first, symbolizer);
  const bool crashed_below =
      top->is_failure() && top->process->ending.how == How::Exit && is_fault(processes.back()->ending);
  return crashed_below ? fate_of(*processes.back(), first, symbolizer) : *top;
}

// The earliest failure, unless the job was already being stopped. `fates` are sorted by time.
const Fate* first_failure(const std::vector<Fate>& fates) {
  const auto failure =
      std::find_if(fates.begin(), fates.end(), [](const Fate& fate) { return fate.is_failure(); });
  if (failure == fates.end()) return nullptr;
  const bool interrupted = std::any_of(fates.begin(), failure, [&](const Fate& fate) {
    return fate.manner == Manner::Stopped && failure->time() != UINT64_MAX &&
           (fate.process->host == failure->process->host || failure->time() - fate.time() > kClockSkew);
  });
  return interrupted ? nullptr : &*failure;
}

// Equal for ranks that ended in the same way at the same place.
class Likeness {
 public:
  using Key = std::tuple<Manner, std::string, bool, std::string, std::string_view>;

  Key of(const Fate& fate) {
    const auto [site, is_new] = sites_.try_emplace(fate.place);
    if (is_new && fate.place != nullptr) site->second = site_key(*fate.place);
    return {fate.manner, describe(fate.process->ending), fate.is_failure() && skipped_finalize(*fate.process),
            fate.call ? fate.call->function : "", site->second};
  }

 private:
  std::map<const Stack*, std::string> sites_;
};

Blame blame_of(Manner manner, bool after_failure, bool after_stop) {
  switch (manner) {
    case Manner::Normal:
      return Blame::Normal;
    case Manner::Running:
      return Blame::Running;
    case Manner::Unrecorded:
      return after_failure ? Blame::Consequence : Blame::Unknown;
    case Manner::Stopped:
      return after_failure ? Blame::Consequence : Blame::Interrupted;
    case Manner::GaveUp:
      return after_failure || after_stop ? Blame::Consequence : Blame::Failure;
    default:
      return Blame::Failure;
  }
}

}  // namespace

bool skipped_finalize(const Process& process) {
  return process.uses_mpi() && process.record.mpi != trace::MpiState::Finalized;
}

std::vector<RankEnd> rank_ends_of(const std::vector<const Process*>& processes, Symbolizer& symbolizer) {
  std::map<int, std::vector<const Process*>> by_rank;
  for (const Process* process : processes) by_rank[process->rank()].push_back(process);
  std::vector<Fate> fates;
  fates.reserve(by_rank.size());
  for (const auto& [rank, members] : by_rank) fates.push_back(fate_of_rank(members, symbolizer));
  std::stable_sort(fates.begin(), fates.end(),
                   [](const Fate& a, const Fate& b) { return a.time() < b.time(); });

  const Fate* first = first_failure(fates);
  bool after_stop = false;
  std::vector<RankEnd> ends;
  Likeness likeness;
  std::map<Likeness::Key, size_t> index;
  for (const Fate& fate : fates) {
    const auto [entry, is_new] = index.try_emplace(likeness.of(fate), ends.size());
    const Blame blame =
        &fate == first ? Blame::FirstFailure : blame_of(fate.manner, first != nullptr, after_stop);
    if (is_new) ends.push_back({blame, fate.process, fate.call});
    ends[entry->second].processes.insert(fate.process);
    after_stop |= fate.manner == Manner::Stopped;
  }
  const bool any_vanished = std::any_of(fates.begin(), fates.end(),
                                        [](const Fate& fate) { return fate.manner == Manner::Unrecorded; });
  for (RankEnd& end : ends) {
    end.ranks = ranks_of(end.processes);
    end.others_vanished = any_vanished;
  }
  std::stable_sort(ends.begin(), ends.end(),
                   [](const RankEnd& a, const RankEnd& b) { return a.blame < b.blame; });
  return ends;
}

}  // namespace whofreed::report
