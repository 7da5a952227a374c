// What `run`, `mpirun` and `record` do once their command line is parsed. All throw CannotStart or another
// std::runtime_error, and check all they can before they make a folder.
#pragma once

#include <string>

#include "analyzer/launch/program.h"
#include "analyzer/launch/recording.h"
#include "analyzer/report_command.h"

namespace whofreed {

struct RunOptions {
  RecordingFlags recording;
  ReportOptions report;
  std::string report_file;  // empty for stderr
  int error_status = 23;
};

// Returns the command's exit status.
int run(const Arguments& arguments, const RunOptions& options);

// `launcher` is its command, which may begin with a wrapper such as `env`.
int run_job(const Arguments& launcher, const Arguments& arguments, const RunOptions& options);

[[noreturn]] void record(const Arguments& arguments, const RecordingFlags& flags);

}  // namespace whofreed
