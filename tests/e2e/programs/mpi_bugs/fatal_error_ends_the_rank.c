// MPI finds this one itself. An error that was returned earlier is no end.
// only: mpich
// ranks: 2
// error: mismatched-free ranks=[1]
// says: Rank 1 met a fatal MPI error inside MPI_Recv
// status: 14
// status: 9
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Comm lenient;
  MPI_Comm_dup(WORLD, &lenient);
  MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
  CHECK(MPI_Send(PLENTY, 1, MPI_INT, 7, 0, lenient) != MPI_SUCCESS);
  MPI_Barrier(WORLD);
  if (rank == 0) {
    MPI_Send(PLENTY, 8, MPI_INT, peer, 0, WORLD);
  } else {
    MPI_Free_mem(ints(1));  // @bad-free
    MPI_Recv(PLENTY, 2, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(WORLD);
  MPI_Finalize();
}
