// The calls that start, complete or give up requests.
#pragma once

#include "hooks/mpi/hook.h"

namespace whofreed::mpi {

// Only while has_requests().
void before_request_call(Interception& frame, State& state);

// Only if it has handles.
void after_completion(Interception& frame, const State& state, bool succeeded);

}  // namespace whofreed::mpi
