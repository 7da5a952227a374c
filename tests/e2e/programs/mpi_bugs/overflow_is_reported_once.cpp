// The damage that a reported call goes on to do is not a second bug, whenever it comes to light.
// ranks: 3
// error: overflow detail=buffer-written ranks=[1,2] count=2 size=0 given=8
// error: overflow detail=buffer-written ranks=[1,2] count=2 findings=3
// error: overflow detail=buffer-written ranks=[1,2] count=20
// says: ranks 1-2
#include <vector>

#include "mpi_support.h"

static void* filled(size_t size) { return memset(malloc(size), 'x', size); }

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  const size_t root = rank == 0;
  void* freed = filled(root ? 16 : 12);
  MPI_Bcast(freed, 4, MPI_INT, 0, WORLD);  // @call by=MPI_Bcast
  free(freed);
  void* grown = filled(root ? 16 : 12);
  MPI_Bcast(grown, 4, MPI_INT, 0, WORLD);  // @call
  free(realloc(grown, 1000));
  MPI_Bcast(filled(root ? 16 : 12), 4, MPI_INT, 0, WORLD);  // @call
  for (int turn = 0; turn < OPAQUE(10); ++turn) {
    std::vector<int> cells(3 + root, 7);
    MPI_Bcast(cells.data(), 4, MPI_INT, 0, WORLD);  // @call count=20
  }

  auto* empty = new float[root * 2]();
  MPI_Bcast(empty, 2, MPI_FLOAT, 0, WORLD);  // @call size=0
  delete[] empty;
  MPI_Finalize();
}
