// Not the handles that are freed or still held, the single one that is left to MPI_Finalize, or MPI's own
// blocks.
// ranks: 2
// options: --leaks
// warning: leak allocator=mpi-handle count=200 ranks=[0,1]
// warning: leak allocator=heap count=2 size=48
#include <mpi.h>

#include "leak_support.h"

MPI_Datatype held[10];

static void make_handles(void) {
  for (int index = 0; index < OPAQUE(100); ++index) {
    MPI_Datatype lost;
    MPI_Type_vector(index + 2, 1, 2, MPI_INT, &lost);  // @alloc by=MPI_Type_vector
    MPI_Type_commit(&lost);
    MPI_Datatype freed;
    MPI_Type_contiguous(index + 1, MPI_INT, &freed);
    MPI_Type_free(&freed);
  }
  for (int index = 0; index < OPAQUE(10); ++index) MPI_Type_contiguous(index + 1, MPI_INT, &held[index]);
  MPI_Comm single;
  MPI_Comm_dup(MPI_COMM_WORLD, &single);
  MPI_Barrier(single);
  (void)OPAQUE(malloc(48));  // @alloc
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  run_deep(make_handles);
  MPI_Finalize();
}
