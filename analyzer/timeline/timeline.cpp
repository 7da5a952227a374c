#include "analyzer/timeline/timeline.h"

#include "analyzer/findings/explain.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/history/each_history.h"
#include "analyzer/prose.h"
#include "analyzer/timeline/block_tracks.h"
#include "analyzer/timeline/gpu_tracks.h"
#include "analyzer/trace/endings.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

constexpr size_t kMostFindings = 10'000;
// For the tracks of a process that do not grow with its events.
constexpr size_t kBasicItems = 4096;

using TracksByProcess = std::map<const Process*, ProcessTracks>;

// Small processes get all that they need, and the others equal parts of the rest.
std::map<const Process*, size_t> shares_of(std::span<const Process* const> processes, size_t budget) {
  std::multimap<uint64_t, const Process*> by_need;
  for (const Process* process : processes) {
    const Ownership counts = ownership_of(*process);
    const uint64_t events =
        process->history.empty() ? 0 : std::min(counts.allocations + counts.frees, budget);
    by_need.emplace(kBasicItems + 8 * process->threads.size() + kItemsForEvent * events, process);
  }
  std::map<const Process*, size_t> shares;
  for (const auto& [need, process] : by_need) {
    const size_t share = budget / (by_need.size() - shares.size());
    shares[process] = share;
    budget -= std::min(share, need);
  }
  return shares;
}

Json totals_json(const Ownership& counts) {
  return {{"allocations", counts.allocations},
          {"allocated bytes", counts.allocated_bytes},
          {"frees", counts.frees},
          {"live bytes", counts.live_bytes},
          {"freed by other threads", counts.freed_by_others}};
}

// `last_seen` is the latest moment at which something is known to have happened in it.
void write_life(ProcessTracks& tracks, uint64_t last_seen) {
  const Process& process = tracks.process();
  const uint64_t end = std::max({watched_until(process), last_seen, process.record.started_at});
  Json details = totals_json(ownership_of(process));
  details["end"] = describe(process.ending);
  tracks.events().slice(tracks.overview(), "process", program_name(process), process.record.started_at, end,
                        details);
  size_t room = tracks.thread_limit();
  for (const ThreadOwnership& row : ownership_by_thread(process)) {
    if (room-- == 0) break;
    tracks.events().instant(tracks.thread(row.thread.id), "thread",
                            "totals of " + tracks.thread_label(row.thread.id), end,
                            totals_json(row.ownership));
  }
}

void write_finding(ProcessTracks& tracks, const Finding& finding, size_t index) {
  Json details{{"severity", name(finding.facts.severity)},
               {"summary", summary_of(finding)},
               {"count", finding.count},
               {"address", hex(finding.facts.address)}};
  if (finding.process->has_rank()) details["ranks"] = describe(ranks_of(finding.processes));
  for (const Event& event : finding.events) {
    details[std::string(name(event.role))] =
        fmt::format("{} in {}", describe_thread(finding, event), site_text(*event.stack));
  }
  tracks.events().instant(
      tracks.overview(), "finding", fmt::format("#{} {}", index + 1, trace::name(finding.facts.kind)),
      finding.facts.time != 0 ? finding.facts.time : watched_until(*finding.process), details);
}

std::string thinning_notice(size_t processes) {
  return fmt::format(
      "the timeline is thinned for {}: it has the peak memory and each thread's counts in each interval, and "
      "only the largest allocations; --rank or --max-items gives more detail",
      counted(processes, "process"));
}

}  // namespace

std::vector<std::string> write_timeline(Report& report, std::span<const Process* const> processes,
                                        size_t budget, Output& out) {
  const uint64_t origin = processes.empty() ? 0 : processes.front()->record.started_at;
  TraceEvents events(out, origin);
  Symbolizer& symbolizer = report.symbolizer();
  const auto shares = shares_of(processes, budget);
  TracksByProcess tracks;
  std::vector<const Process*> with_history;
  for (const Process* process : processes) {
    write_gpu_tracks(tracks.try_emplace(process, events, *process, shares.at(process)).first->second,
                     symbolizer);
    if (!process->history.empty()) with_history.push_back(process);
  }
  std::map<const Process*, uint64_t> last_seen;
  size_t thinned = 0;
  std::vector<std::string> notices =
      read_histories(with_history, [&](const Process& process, HistoryReader& reader) {
        last_seen[&process] = reader.span().to;
        thinned += write_block_tracks(tracks.at(&process), reader, symbolizer) ? 1 : 0;
      });
  for (size_t index = 0; index < std::min(report.findings().size(), kMostFindings); ++index) {
    const Finding& finding = report.findings()[index];
    if (!tracks.contains(finding.process)) continue;
    write_finding(tracks.at(finding.process), finding, index);
    last_seen[finding.process] = std::max(last_seen[finding.process], finding.facts.time);
  }
  for (const Process* process : processes) write_life(tracks.at(process), last_seen[process]);

  if (thinned > 0) notices.push_back(thinning_notice(thinned));
  if (report.findings().size() > kMostFindings)
    notices.push_back(fmt::format("the timeline has only the first {}", counted(kMostFindings, "finding")));
  if (with_history.empty())
    notices.emplace_back("the timeline has no memory over time: record with --history for that");
  for (std::string& notice : report.notices()) notices.push_back(std::move(notice));
  events.finish({{"started_at", std::to_string(origin)}, {"thinned", thinned > 0}, {"notices", notices}});
  return notices;
}

}  // namespace whofreed::report
