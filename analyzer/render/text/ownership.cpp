#include "analyzer/trace/ownership.h"

#include <fmt/core.h>

#include <numeric>

#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

constexpr size_t kProcessesShown = 5;
constexpr size_t kThreadsShown = 8;

void write_row(Page& page, size_t indent, const std::string& label, const Ownership& row) {
  page.row(indent, label,
           {with_commas(row.allocations), with_commas(row.frees), with_commas(row.freed_by_others),
            byte_size(row.live_bytes)});
}

// Which of `count` items to show: the `limit` that weigh most.
template <typename Weigh>
std::vector<bool> heaviest(size_t count, size_t limit, Weigh weigh) {
  // A line that sums up one item saves nothing.
  if (count <= limit + 1) limit = count;
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return weigh(a) > weigh(b); });
  std::vector<bool> shown(count);
  for (size_t i = 0; i < limit; ++i) shown[order[i]] = true;
  return shown;
}

void write_process(Page& page, const Process& process) {
  const std::string rank = rank_suffix(process);
  const bool unknown = process.ending.how == Ending::How::Unknown;
  page.line(
      2, {{describe(process), Style::Strong},
          {fmt::format("{}: {}", rank, unknown ? "killed, or its end is unknown" : describe(process.ending))},
          {has_lower_bound_counters(process) ? "; these are lower bounds" : ""}});
  const std::vector<ThreadOwnership> rows = ownership_by_thread(process);
  const auto shown = heaviest(rows.size(), page.room_for(kThreadsShown), [&](size_t i) {
    return std::pair(rows[i].thread.id == 0, rows[i].ownership.allocations + rows[i].ownership.frees);
  });
  Ownership rest;
  size_t hidden = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const trace::ThreadIdentity& thread = rows[i].thread;
    if (shown[i]) {
      write_row(
          page, 4,
          thread.id == 0 ? "ended threads" : fmt::format("thread {} {}", thread.id, thread_name(thread)),
          rows[i].ownership);
    } else {
      rest += rows[i].ownership;
      ++hidden;
    }
  }
  if (hidden > 0) write_row(page, 4, counted(hidden, "more thread"), rest);
}

}  // namespace

void write_ownership(Page& page, const Report& report) {
  const std::vector<Process>& processes = report.trace().processes;
  if (processes.empty()) return;
  std::set<const Process*> faulty;
  for (const Finding& finding : report.findings()) {
    if (finding.facts.severity == trace::Severity::Error) faulty.insert(finding.process);
  }
  std::vector<Ownership> totals;
  totals.reserve(processes.size());
  for (const Process& process : processes) totals.push_back(ownership_of(process));
  const auto shown = heaviest(processes.size(), kProcessesShown, [&](size_t i) {
    return std::tuple(faulty.contains(&processes[i]),
                      processes[i].uses_mpi() || (processes[i].is_program && !processes[i].has_rank()),
                      totals[i].allocations);
  });

  page.table("Ownership", {{"allocated", 14}, {"freed", 14}, {"freed by others", 17}, {"still live", 12}});
  Ownership rest;
  std::multimap<int, const Process*> by_rank;
  for (size_t i = 0; i < processes.size(); ++i) {
    if (shown[i]) {
      by_rank.emplace(processes[i].rank(), &processes[i]);
    } else {
      rest += totals[i];
    }
  }
  for (const auto& [rank, process] : by_rank) write_process(page, *process);
  const size_t hidden = processes.size() - by_rank.size();
  if (hidden > 0) write_row(page, 2, counted(hidden, "more process"), rest);
}

}  // namespace whofreed::report
