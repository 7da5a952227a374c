// MPI_Alloc_mem and MPI_Free_mem.
#pragma once

#include "shim/tracking/call.h"

namespace whofreed::mpi {

void enter_memory(const Function& function, Caller caller, uintptr_t address, size_t size);

// False if the call must not be made.
bool release_memory(const Function& function, Caller caller, uintptr_t address);

}  // namespace whofreed::mpi
