// A job whose workers each have five bugs, and a block that is huge on one rank only.
#include <mpi.h>
#include <stdlib.h>

static char* volatile block;

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  block = malloc(rank == 0 ? 1 << 28 : 48);
  free(block);

  block = calloc(rank == 0 ? 48 : 44, 1);
  MPI_Bcast(block, 48, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (rank > 0) {
    free(block);
    free(block);
    block = malloc(16);
    block[16] = 1;
    free(block + 8);
    free(block);
    MPI_Alloc_mem(16, MPI_INFO_NULL, (void*)&block);
    free(block);
  }
  return MPI_Finalize();
}
