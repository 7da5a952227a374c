// rank: 0 end="exit 0"
// absent: cross-thread-free
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  int* sum = ints(1);
  MPI_Allreduce((int[]){42}, sum, 1, MPI_INT, MPI_SUM, WORLD);
  printf("%d\n", *sum);
  free(sum);
  MPI_Finalize();
}
