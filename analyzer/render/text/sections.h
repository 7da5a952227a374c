// The parts of the text report.
#pragma once

#include "analyzer/render/text/page.h"
#include "analyzer/report.h"

namespace whofreed::report {

// Shows the first `own_limit` own frames and the calls that they made, and sums up the rest.
void write_stack(Page& page, const Stack& stack, size_t own_limit);

// "parse(char const*) at src/parse.cpp:12": the frame that the stack's call is down to.
std::string describe_site(const Page& page, const Stack& stack);

// Shows the first few, and counts the rest.
void write_list(Page& page, size_t indent, const std::vector<std::string>& sentences);

// "... and 3 more", if `total` is above `shown`.
void write_omitted(Page& page, size_t indent, size_t total, size_t shown);

// A table's label, padded.
std::string first_column(std::string_view label);

void write_jobs(Page& page, const Report& report);

// The calls before a crash, or the holders of a device's memory.
void write_gpu_context(Page& page, const GpuContext& gpu);

void write_gpu(Page& page, const Report& report);

void write_findings(Page& page, const Report& report);

void write_pools(Page& page, const Report& report);

void write_ownership(Page& page, const Report& report);

}  // namespace whofreed::report
