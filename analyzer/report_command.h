// From trace files to a written report: `whofreed report`, and the end of `whofreed run`.
#pragma once

#include <cstdio>
#include <filesystem>
#include <vector>

#include "analyzer/command_line.h"
#include "analyzer/report_options.h"

namespace whofreed {

// The options that `run` and `report` share.
void add_report_options(CLI::App& command, ReportOptions& options);

void add_report_command(CLI::App& app, int& status);

// Reads the files and folders in `traces` and writes their report to `out`, flushed. Throws
// std::runtime_error with one line for the user if either fails. The verdict is Errors if a finding fails the
// run.
Verdict write_report(const std::vector<std::filesystem::path>& traces, const TraceSelection& selection,
                     const ReportOptions& options, std::FILE* out);

}  // namespace whofreed
