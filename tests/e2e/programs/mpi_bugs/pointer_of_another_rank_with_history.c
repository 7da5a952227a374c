// The owner's history names the block that a pointer from another rank belongs to.
// ranks: 2
// options: --history
// error: invalid-free where=other-rank ranks=[0] owner_ranks=[1] size=400
// says: 8 bytes into a block of 400 bytes
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  char* pointer = NULL;
  if (rank == 1) pointer = (char*)malloc(400) + 8;  // @alloc
  MPI_Bcast(&pointer, sizeof pointer, MPI_BYTE, 1, WORLD);
  if (rank == 0) free(pointer);  // @bad-free
  MPI_Finalize();
}
