// only: mpich
// ranks: 2
// error: overflow ranks=[0] size=20 given=24
// error: overflow ranks=[1] size=20 given=24
#include "mpi_support.h"

#define PARTS tight(6), 3, 2, MPI_INT, peer, 0, WORLD, MPI_INFO_NULL

static void transfer(void) {
#if MPI_VERSION >= 4
  MPI_Request request;
  if (rank == 0) {
    MPI_Psend_init(PARTS, &request), MPI_Start(&request);  // @call
    MPI_Pready_range(0, 2, request);
  } else {
    MPI_Precv_init(PARTS, &request), MPI_Start(&request);  // @call
  }
  finish(&request);
  MPI_Request_free(&request);
#endif
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  fit_then_overflow(transfer);
  MPI_Finalize();
}
