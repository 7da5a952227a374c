#include "shim/mpi/job.h"

#include <utility>

#include "common/destination.h"
#include "shim/buffers/in_flight.h"
#include "shim/process/start.h"
#include "shim/ranks/heap_summary.h"
#include "shim/record/catalog.h"
#include "shim/record/evidence.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed::mpi {
namespace {

// A program that has lived through this many has its errors returned, and each would add to the trace.
constexpr int kMostHandledErrors = 32;

constinit int handled_errors;
constinit thread_local bool is_handling_error;

}  // namespace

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

void record_last_call() {
  if (!mpi_call.is_running() || process_record().last_call != 0) return;
  const Registers registers = Registers::of(mpi_call.caller());
  process_record().last_call =
      write_event(trace::Role::Call, mpi_call.function(), {.thread = this_thread.id}, &registers);
}

void expect_fatal_error() {
  aside([] {
    if (process_record().end != trace::End::None || handled_errors == kMostHandledErrors) return;
    ++handled_errors;
    is_handling_error = true;
    record_last_call();
    process_record().ended_at = wall_clock();
    flush_trace(Flush::Everything);
  });
}

void take_back_fatal_error() {
  if (!std::exchange(is_handling_error, false)) return;
  aside([] {
    if (process_record().end != trace::End::None) return;
    process_record().last_call = 0;
    process_record().ended_at = 0;
    flush_trace(Flush::NewRecords);
  });
}

}  // namespace whofreed::mpi
