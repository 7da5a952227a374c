// From trace files to a written report: `whofreed report`, and the end of `whofreed run`.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace whofreed {

enum class CrossThread { Note, Error, Off };

struct ReportOptions {
  std::string format = "text";
  CrossThread cross_thread = CrossThread::Note;
};

// Which of the files count. With nothing set they must all be of one run.
struct TraceSelection {
  std::string launch;
  std::string run;
  bool all_runs = false;
};

enum class Verdict { Clean, Errors, NotWatched };

// The options that `run` and `report` share.
void add_report_options(CLI::App& command, ReportOptions& options);

void add_report_command(CLI::App& app, int& status);

// Reads the files and folders in `traces` and writes their report to `out`, flushed. Throws
// std::runtime_error with one line for the user if it can do neither.
Verdict write_report(const std::vector<std::filesystem::path>& traces, const TraceSelection& selection,
                     const ReportOptions& options, std::FILE* out);

}  // namespace whofreed
