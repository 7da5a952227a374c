#include <fmt/core.h>

#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

constexpr size_t kSuppressionsShown = 20;

}  // namespace

void write_choices(Page& page, const Report& report) {
  const Hidden& hidden = report.hidden();
  std::vector<std::string> sentences;
  if (hidden.suppressed > 0)
    sentences.push_back("suppressions hide " + counted(hidden.suppressed, "finding"));
  if (hidden.filtered > 0) {
    sentences.push_back(fmt::format(
        "the filters hide {}{}", counted(hidden.filtered, "finding"),
        hidden.filtered_errors > 0 ? fmt::format(" ({})", counted(hidden.filtered_errors, "error")) : ""));
  }
  if (report.fail_on() != FailOn{} && !report.findings().empty()) {
    const size_t failures = report.failures();
    sentences.push_back(failures > 0 ? "--fail-on fails the run for " + counted(failures, "finding")
                                     : "--fail-on names none of the findings");
  }
  write_list(page, 2, sentences);
}

void write_suppressions(Page& page, const Hidden& hidden) {
  if (hidden.suppressions.empty()) return;
  std::vector<const SuppressionUse*> used;
  for (const SuppressionUse& use : hidden.suppressions) {
    if (use.count > 0) used.push_back(&use);
  }
  std::stable_sort(used.begin(), used.end(), [](auto* a, auto* b) { return a->count > b->count; });
  write_title(page, "Suppressed",
              fmt::format(" (entries that matched: {} of {})", with_commas(used.size()),
                          with_commas(hidden.suppressions.size())));
  write_some(page, used, page.room_for(kSuppressionsShown), [&](const SuppressionUse* use) {
    const auto& [entry, findings, count, leaked_bytes] = *use;
    const std::string amount =
        entry.is_for_leaks() ? bytes_in_blocks(leaked_bytes, count) : counted(count, "time");
    page.line(2, {{fmt::format("{}, {}", counted(findings, "finding"), amount), Style::Strong},
                  {": " + entry.name},
                  {fmt::format("  {}:{}", page.display().short_path(entry.file), entry.line), Style::Place}});
  });
}

}  // namespace whofreed::report
