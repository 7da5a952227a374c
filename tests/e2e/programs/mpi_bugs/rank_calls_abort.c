// ranks: 3
// error: overflow ranks=[0,2] count=2
// error: double-free ranks=[1] count=3
// error: overflow ranks=[1] size=10
// rank: 1 end="MPI_Abort 7"
// status: 7
// says: MPI_Abort
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Bcast(ints(rank == 1 ? 2 : 1), 2, MPI_INT, 1, WORLD);  // @call
  MPI_Barrier(WORLD);
  if (rank == 1) {
    int* block = ints(2);
    for (int turn = 0; turn < OPAQUE(4); ++turn) free(block);  // @bad-free
    // Only a check at the end can find this one.
    OPAQUE((char*)malloc(10))[10] = 1;
    MPI_Abort(WORLD, 7);
  }
  MPI_Barrier(WORLD);
}
