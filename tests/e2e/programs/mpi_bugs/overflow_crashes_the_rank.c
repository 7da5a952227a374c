// The call never returns, so its finding must be on disk before it runs.
// ranks: 2
// error: overflow ranks=[0] size=16 given=1073741824
// error: crash ranks=[0] signal=11
// rank: 0 end="signal 11 (SIGSEGV)"
// [openmpi] status: 139
// [mpich] status: 11
// [mpich] status: 139
// [mpich] status: 9
#include <sys/mman.h>

#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Barrier(WORLD);
  if (rank == 0) {
    void* closed = mmap(NULL, 1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    MPI_Gather(ints(4), 1 << 28, MPI_INT, closed, 1 << 28, MPI_INT, 0, MPI_COMM_SELF);  // @call
  }
  MPI_Barrier(WORLD);
}
