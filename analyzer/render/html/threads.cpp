// Threads are told apart by their numbers alone: one may change its name, and ranks number theirs alike.
#include "analyzer/prose.h"
#include "analyzer/render/html/views.h"
#include "analyzer/render/text/stack.h"

namespace whofreed::report {
namespace {

constexpr size_t kNamesOfThread = 2;

// The others with both threads, such as a leak that a reset ended, have no call that freed the block.
bool is_in_matrix(const Finding& finding) {
  return !finding.thread_pairs.empty() && !finding.is(trace::Kind::Leak);
}

Json thread_list(HtmlTables& tables, const Report& report) {
  std::map<uint32_t, std::set<std::string>> names;
  std::set<const Process*> processes;
  for (const Finding& finding : report.findings()) {
    for (const ThreadLabel& thread : finding.threads) names[thread.id].insert(thread.name);
    if (is_in_matrix(finding)) processes.insert(finding.processes.begin(), finding.processes.end());
  }
  std::map<uint32_t, uint64_t> own_frees;
  for (const Process* process : processes) {
    for (const trace::Thread& thread : process->threads) own_frees[thread.identity.id] += thread.own_frees;
  }
  return array_of(names, [&](const auto& thread) {
    std::vector<std::string> known(thread.second.begin(), thread.second.end());
    std::erase(known, "");
    return Json{{"id", thread.first},
                {"name", tables.text(join_some(known, kNamesOfThread))},
                {"own_frees", own_frees[thread.first]}};
  });
}

Json site_pair_json(BlockPage& page, const Finding& finding, size_t index) {
  return {{"finding", index},
          {"allocated", page.tables().text(describe_site(page.display(), finding.event(trace::Role::Alloc)))},
          {"freed", page.tables().text(describe_site(page.display(), finding.last_free()))},
          {"pairs", array_of(finding.thread_pairs, [](const auto& entry) {
             return Json{entry.first.first.id, entry.first.second.id, entry.second};
           })}};
}

}  // namespace

void put_threads_view(PageData& data, BlockPage& page, const Report& report) {
  std::vector<size_t> in_matrix;
  for (size_t index = 0; index < report.findings().size(); ++index) {
    if (is_in_matrix(report.findings()[index])) in_matrix.push_back(index);
  }
  data.put("threads", thread_list(page.tables(), report));
  data.put_array("site_pairs", in_matrix, [&](size_t index) {
    return one_line(site_pair_json(page, report.findings()[index], index));
  });
}

}  // namespace whofreed::report
