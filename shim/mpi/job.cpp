#include "shim/mpi/job.h"

#include "shim/buffers/in_flight.h"
#include "shim/process/start.h"
#include "shim/ranks/heap_summary.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"

namespace whofreed::mpi {

void record_state(trace::MpiState state) {
  ensure_started();
  enforce_claims(state == trace::MpiState::Started);
  aside([&] {
    process_record().mpi = state;
    flush_trace(Flush::NewRecords);
  });
}

void record_rank(int rank, int size) {
  aside([&] {
    trace::Process& process = process_record();
    // A process that MPI takes to be alone was ranked by a launcher that MPI does not know.
    if (size > 1 || process.rank < 0) {
      process.rank = rank;
      process.world_size = size;
      process.rank_source = trace::RankSource::Mpi;
    }
    start_heap_summary();
  });
}

}  // namespace whofreed::mpi
