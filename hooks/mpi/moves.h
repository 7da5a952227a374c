// The calls that send or receive.
#pragma once

#include "hooks/mpi/hook.h"

namespace whofreed::mpi {

void before_move(Interception& frame, State& state);

// Only if it has transfers.
void after_move(Interception& frame, State& state, bool succeeded);

}  // namespace whofreed::mpi
