// This process's part in its job.
#pragma once

#include "common/trace_format.h"

namespace whofreed::mpi {

void record_state(trace::MpiState state);

// In MPI_COMM_WORLD, once MPI has started.
void record_rank(int rank, int size);

}  // namespace whofreed::mpi
