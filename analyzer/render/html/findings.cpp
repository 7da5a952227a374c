#include <fmt/format.h>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/html/views.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

using trace::Kind;

// The code that tells a closed finding from the others.
std::string sites_of(const Page& page, const Finding& finding) {
  if (finding.is(Kind::CrossThreadFree)) {
    return fmt::format("{} \u2192 {}", describe_site(page.display(), finding.event(trace::Role::Alloc)),
                       describe_site(page.display(), finding.event(trace::Role::Free)));
  }
  return describe_site(page.display(), finding.events.empty() ? nullptr : &finding.events.front());
}

// "3 times · ranks 1-3"
std::string extent_of(const Finding& finding, const Ranks& ranks) {
  std::vector<std::string> parts;
  if (!finding.is_on_heap()) parts.push_back(finding.allocator);
  if (finding.is(Kind::Leak)) {
    parts.push_back(byte_size(finding.leaked_bytes));
  } else if (finding.count > 1 && !finding.is(Kind::UnevenSize)) {
    parts.push_back(counted(finding.count, "time"));
  }
  if (!ranks.empty()) parts.push_back(describe(ranks));
  return fmt::format("{}", fmt::join(parts, " \u00b7 "));
}

}  // namespace

void put_findings_view(PageData& data, BlockPage& page, const Report& report) {
  HtmlTables& tables = page.tables();
  size_t index = 0;
  data.put_array("findings", report.findings(), [&](const Finding& finding) {
    write_entry(page, report, index++);
    const Ranks ranks = ranks_of(finding.processes);
    std::set<uint32_t> threads;
    for (const ThreadLabel& thread : finding.threads) threads.insert(thread.id);
    return one_line({{"kind", trace::name(finding.facts.kind)},
                     {"severity", name(finding.facts.severity)},
                     {"allocator", tables.text(finding.allocator)},
                     {"ranks", tables.ranks(ranks)},
                     {"threads", threads},
                     {"sites", tables.text(sites_of(page, finding))},
                     {"extent", tables.text(extent_of(finding, ranks))},
                     {"blocks", page.take_blocks()}});
  });
}

}  // namespace whofreed::report
