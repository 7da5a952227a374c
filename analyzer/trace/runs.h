#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzer/report_options.h"
#include "analyzer/trace/parse.h"

namespace whofreed::report {

// Decides which files count, where a trace holds several runs or launches.
class RunChoice {
 public:
  explicit RunChoice(const TraceSelection& selection) : selection_(selection) {}

  void add(const FileContents& contents);

  // Whether the file counts: as far as can be told before all have been added, and after that.
  [[nodiscard]] bool may_include(const FileContents& contents) const;
  [[nodiscard]] bool includes(const FileContents& contents);

  // Throws std::runtime_error with one line for the user unless the selection says which runs are meant.
  void check() const;

 private:
  // In nanoseconds since the epoch.
  struct Start {
    uint64_t first_process = UINT64_MAX;
    uint64_t launch_file = 0;  // all that is known of a run in which nothing was watched

    [[nodiscard]] uint64_t time() const { return first_process != UINT64_MAX ? first_process : launch_file; }
  };

  [[nodiscard]] std::vector<std::string> latest_first() const;

  const TraceSelection& selection_;
  std::map<std::string, Start> runs_;
  std::string latest_;
};

}  // namespace whofreed::report
