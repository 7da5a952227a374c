// Gives the shim to the ranks that do not inherit their launcher's environment: on another host, or after
// `-x LD_PRELOAD=...` or `--export`. Open MPI and Slurm can each be told, by a variable, to run a command
// just before each rank, and always forward the variables that bear their name. So none of their arguments is
// read.
#pragma once

#include <optional>

#include "analyzer/launch/preload.h"
#include "analyzer/launch/program.h"

namespace whofreed {

// Sets the variables for both, once whofreed's own are set. Other launchers ignore them.
void enlist_rank_starter(const Installation& installation);

// Whether srun is told to add an LD_PRELOAD to its environment. It would keep one that is there already
// instead.
bool is_preload_for_srun_to_set(const Arguments& launcher, const Arguments& arguments);

// Does that command's job, if `arguments` and the environment show that a launcher has called it. Gives an
// exit status unless it has become the rank.
std::optional<int> start_rank_if_asked(const Arguments& arguments);

}  // namespace whofreed
