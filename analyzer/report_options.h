// What the user asks of a report, and its answer in a word.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <filesystem>
#include "analyzer/suppressions/suppression.h"
#include "analyzer/symbols/search.h"

namespace whofreed {

enum class CrossThread { Note, Error, Off };

// A finding must pass each that is not empty.
struct Filters {
  std::set<trace::Kind> kinds;
  std::string ranks;              // "0,4-7"
  std::set<std::string> threads;  // numbers, and names with wildcards
};

// Which findings fail the run.
struct FailOn {
  std::set<trace::Severity> severities{trace::Severity::Error};
  std::set<trace::Kind> kinds;

  bool operator==(const FailOn&) const = default;
  [[nodiscard]] bool covers(const trace::Finding& facts) const {
    return severities.contains(facts.severity) || kinds.contains(facts.kind);
  }
};

struct ReportOptions {
  std::string format = "text";
  CrossThread cross_thread = CrossThread::Note;
  SymbolSearch symbols;
  Filters filters;
  FailOn fail_on;
  std::vector<report::Suppression> suppressions;
  std::string generated_suppressions;  // the file to write, if any
  bool reads_history = true;
};

// Which of the files count. With nothing set they must all be of one run.
struct TraceSelection {
  std::string launch;
  std::string run;
  bool all_runs = false;
  bool latest = false;
  std::set<std::string> earlier_files;  // were there before the launch, so not even a damaged one is its own
};

// What a command that reads a trace is told.
struct TraceRequest {
  std::vector<std::string> paths;
  TraceSelection selection;
  ReportOptions options;

  [[nodiscard]] std::vector<std::filesystem::path> traces() const { return {paths.begin(), paths.end()}; }
};

enum class Verdict { Clean, Errors, NotWatched };

}  // namespace whofreed
