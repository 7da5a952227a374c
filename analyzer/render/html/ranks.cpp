#include "analyzer/jobs/explain.h"
#include "analyzer/render/html/views.h"

namespace whofreed::report {
namespace {

Json rank_end_json(HtmlTables& tables, const RankEnd& end) {
  return {{"standing", name(end.blame)},
          {"summary", tables.text(summary_of(end))},
          {"processes", array_of(end.processes, [&](const Process* process) {
             return Json{process->rank(), tables.text(process->host), process->pid};
           })}};
}

// For each job, [finding, ranks] pairs. A rank's number alone would not say which job it is of.
std::vector<Json> findings_by_job(HtmlTables& tables, const Report& report) {
  std::map<const Process*, size_t> job_of;
  for (size_t job = 0; job < report.jobs().size(); ++job) {
    for (const Process* process : report.jobs()[job].processes) job_of[process] = job;
  }
  std::vector<Json> lists(report.jobs().size(), Json::array());
  for (size_t index = 0; index < report.findings().size(); ++index) {
    std::map<size_t, std::vector<const Process*>> by_job;
    for (const Process* process : report.findings()[index].processes) {
      if (const auto job = job_of.find(process); job != job_of.end()) by_job[job->second].push_back(process);
    }
    for (const auto& [job, processes] : by_job)
      lists[job].push_back({index, tables.ranks(ranks_of(processes))});
  }
  return lists;
}

}  // namespace

Json ranks_view(HtmlTables& tables, const Report& report) {
  std::vector<Json> findings = findings_by_job(tables, report);
  size_t index = 0;
  return array_of(report.jobs(), [&](const Job& job) {
    return Json{{"size", job.size},
                {"missing", tables.ranks(job.missing)},
                {"not_chosen", tables.ranks(job.not_chosen)},
                {"ends", array_of(job.ends, [&](const RankEnd& end) { return rank_end_json(tables, end); })},
                {"findings", std::move(findings[index++])}};
  });
}

}  // namespace whofreed::report
