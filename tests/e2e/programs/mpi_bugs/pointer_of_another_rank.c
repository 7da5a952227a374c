// A pointer travels inside a struct. Each process has its heap at an address of its own.
// ranks: 3
// error: invalid-free where=other-rank ranks=[0,2] count=2 owner_ranks=[1] findings=2
#include "mpi_support.h"

struct Mesh {
  int* corners;
  int* cells;
};

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  struct Mesh mesh = {0};
  if (rank == 1) mesh = (struct Mesh){ints(8), ints(1 << 20)};
  MPI_Bcast(&mesh, sizeof mesh, MPI_BYTE, 1, WORLD);
  free(mesh.corners);  // @bad-free
  free(mesh.cells);    // @bad-free
  MPI_Finalize();
}
