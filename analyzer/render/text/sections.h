// The parts of the text report. The HTML report shows them too.
#pragma once

#include "analyzer/render/text/page.h"
#include "analyzer/render/text/stack.h"
#include "analyzer/report.h"

namespace whofreed::report {

// Begins a section.
void write_title(Page& page, std::string_view title, std::string_view remark = {});
// Shows the first few, and counts the rest.
void write_list(Page& page, size_t indent, const std::vector<std::string>& sentences);

// "... and 3 more", if `total` is above `shown`.
void write_omitted(Page& page, size_t indent, size_t total, size_t shown);

// Calls write(item) for each of the first `limit` items, and counts the rest.
template <typename Items, typename Write>
void write_some(Page& page, const Items& items, size_t limit, Write write) {
  for (size_t i = 0; i < items.size() && i < limit; ++i) write(items[i]);
  write_omitted(page, 2, items.size(), limit);
}

void write_verdict(Page& page, const Report& report);

// What suppressions, filters and --fail-on did to the verdict.
void write_choices(Page& page, const Report& report);

void write_suppressions(Page& page, const Hidden& hidden);

void write_jobs(Page& page, const Report& report);

// The calls before a crash, or the holders of a device's memory.
void write_gpu_context(Page& page, const GpuContext& gpu);

void write_gpu(Page& page, const Report& report);

void write_changed_bytes(Page& page, const Finding& finding);
void write_rerun(Page& page, const Rerun& rerun);

void write_live_memory(Page& page, const LiveMemory& memory);

// One finding in full.
void write_entry(Page& page, const Report& report, size_t index);

void write_leak_totals(Page& page, const Report& report);

void write_findings(Page& page, const Report& report);

void write_pools(Page& page, const Report& report);

void write_ownership(Page& page, const Report& report);

// All that follows the findings.
void write_background(Page& page, const Report& report);

}  // namespace whofreed::report
