#include "analyzer/jobs/explain.h"

#include <fmt/core.h>

#include <csignal>

#include "analyzer/jobs/rank_ends.h"
#include "analyzer/prose.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

using How = Ending::How;

std::string inside(const RankEnd& end) { return end.call ? " inside " + end.call->function : ""; }

std::string exited(const RankEnd& end) {
  if (end.blame == Blame::Normal) return "ended normally";
  return fmt::format(
      "exited with status {}{}", end.process->ending.value,
      !end.call && skipped_finalize(*end.process) ? " without calling MPI_Finalize" : inside(end));
}

std::string signalled(const RankEnd& end) {
  const Process& process = *end.process;
  const bool by_stranger = end.blame <= Blame::Failure && process.record.end_sender != 0;
  return fmt::format("{} {}{}{}", is_fault(process.ending) ? "died of" : "got",
                     signal_name(process.ending.value),
                     by_stranger ? fmt::format(" from pid {}", process.record.end_sender) : "", inside(end));
}

std::string predicate(const RankEnd& end) {
  const Ending& ending = end.process->ending;
  switch (ending.how) {
    case How::Exit:
      return exited(end);
    case How::Signal:
      return signalled(end);
    case How::MpiAbort:
      return fmt::format("called MPI_Abort with error code {}", ending.value);
    case How::Running:
      return end.ranks.size() == 1 ? "is still running" : "are still running";
    case How::Exec:
      return fmt::format("became {}, which was not watched", ending.target);
    default:
      return end.call ? "met a fatal MPI error" + inside(end) : "recorded no end";
  }
}

std::string_view reason(const RankEnd& end) {
  const Ending& ending = end.process->ending;
  if (ending.how == How::Unknown && !end.call) {
    if (end.blame == Blame::Consequence) return ", as when the launcher ends the other ranks with SIGKILL";
    return ". SIGKILL leaves none, whether from a launcher, a scheduler or the kernel when memory runs out. "
           "Nor does a rank that still runs on another host";
  }
  if (end.blame != Blame::Interrupted) return "";
  if (ending.value == SIGINT) return ", as from Ctrl-C";
  return end.others_vanished ? ": the job lost a rank that recorded no end, or was stopped from outside"
                             : ": the job was stopped from outside, as by Ctrl-C or a scheduler";
}

}  // namespace

std::string what_happened(const RankEnd& end) {
  return fmt::format("{} {}", describe(end.ranks), predicate(end));
}

std::string summary_of(const RankEnd& end) {
  std::string text = capitalized(what_happened(end));
  if (end.blame == Blame::FirstFailure && end.ranks.size() > 1)
    text += fmt::format(", rank {} first", end.process->rank());
  return fmt::format("{}{}.", text, reason(end));
}

}  // namespace whofreed::report
