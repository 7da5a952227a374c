#pragma once

#include "analyzer/command_line.h"
#include "analyzer/launch/program.h"

namespace whofreed {

// Adds `run`, `record`, `mpirun` and `gdb`. The one that is chosen leaves its exit status in `status`.
void add_launch_commands(CLI::App& app, int& status);

// The command line after its first word, with `--` where the arguments for gdb or a job's launcher begin.
Arguments set_launcher_arguments_apart(const CLI::App& app, Arguments words);

}  // namespace whofreed
