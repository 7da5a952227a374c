// Names the job that a process belongs to, so that ranks which were each started on their own agree on a run
// id. Nothing here allocates.
#pragma once

#include "common/fixed_text.h"

namespace whofreed {

using RunId = FixedText<160>;

struct Job {
  RunId name;  // empty outside a job
  // Only if a later job may have the same name, which holds a port or a pid: what started this host's ranks.
  int starter = 0;
};

Job find_job();

// For a run that begins with this process.
RunId name_run_after_process();

// Whether the run id `run` is this job's and no earlier one's, as far as `folder` shows. The first to ask
// leaves hidden files there that say so.
bool claim_run(const Job& job, std::string_view run, std::string_view folder);

}  // namespace whofreed
