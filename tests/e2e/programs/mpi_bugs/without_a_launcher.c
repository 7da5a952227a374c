// MPI itself tells a lone process its rank.
// error: overflow ranks=[0] size=4
// rank: 0 end="exit 0"
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Allgather(PLENTY, 2, MPI_INT, ints(1), 2, MPI_INT, WORLD);  // @call
  MPI_Finalize();
}
