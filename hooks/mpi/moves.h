// The calls that send or receive.
#pragma once

#include "hooks/mpi/hook.h"

namespace whofreed::mpi {

void before_move(Interception& frame, State& state);

// Only if it has transfers, or the block of a glance.
void after_move(Interception& frame, State& state, bool succeeded);

}  // namespace whofreed::mpi
