// The workers ask for gigabytes where rank 0 asks for a few bytes, whether or not they get them.
// ranks: 3
// note: uneven-size findings=2
// absent: uneven-size
#include <new>

#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  delete[] OPAQUE(new float[rank == 0 ? 12 : 300000000 + rank]);  // @alloc
  free(OPAQUE(malloc(rank == 0 ? 48 : SIZE_MAX / 4)));            // @alloc
  // These are large everywhere, or only made by one rank.
  free(OPAQUE(malloc((100 + 50 * rank) << 20)));
  if (rank == 0) free(OPAQUE(malloc(1 << 30)));
  MPI_Finalize();
}
