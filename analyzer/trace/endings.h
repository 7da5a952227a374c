#pragma once

#include <string>

#include "analyzer/trace/model.h"

namespace whofreed::report {

// Works out how each process ended from what the others and the launches tell, and which ones are the
// program that was launched. A fatal fault that only the launch saw becomes a crash without a stack.
// The processes must be in the order in which they started.
void settle_endings(Trace& trace);

// Whether it is a signal that the program brought on itself.
bool is_fault(const Ending& ending);

// When it ended or was last seen running, in nanoseconds since the epoch; 0 if that is not known.
uint64_t watched_until(const Process& process);

// "exit 0", "signal 9 (SIGKILL)", "exec /bin/ls", "MPI_Abort 3", "running" or "unknown".
std::string describe(const Ending& ending);

// "SIGKILL", or "signal 40" for one without a name.
std::string signal_name(int signal);

}  // namespace whofreed::report
