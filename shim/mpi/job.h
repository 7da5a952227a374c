// This process's part in its job.
#pragma once

#include "common/trace_format.h"

namespace whofreed::mpi {

void record_state(trace::MpiState state);

// In MPI_COMM_WORLD, once MPI has started.
void record_rank(int rank, int size);

// The MPI call that this thread is in, unless one has been recorded. Needs the lock and the side stack.
void record_last_call();

// Around MPICH's handling of an error. If that is fatal, its launcher kills the rank with SIGKILL.
void expect_fatal_error();
void take_back_fatal_error();

}  // namespace whofreed::mpi
