// The tool of under_linked_profiler.c, through the user's own LD_PRELOAD.
// ranks: 2
// environment: LD_PRELOAD=$BUILT/libunder_linked_profiler1.so
// error: overflow ranks=[1] count=1 size=4
// prints: the tool saw 1 init, 2 broadcasts and 0 queries
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Bcast(ints(2), 2, MPI_INT, 0, WORLD);
  MPI_Bcast(ints(2 - rank), 2, MPI_INT, 0, WORLD);
  MPI_Finalize();
}
