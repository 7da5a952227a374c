// A profiling tool sees the program's calls, and none of whofreed's.
// ranks: 2
// library:
// error: overflow ranks=[1] count=1 size=4
// prints: the tool saw 1 init, 2 broadcasts and 0 queries
#include "mpi_support.h"

#ifdef LIBRARY
static int inits;
static int broadcasts;
static int queries;

int MPI_Init(int* argc, char*** argv) { return ++inits, PMPI_Init(argc, argv); }
int MPI_Comm_size(MPI_Comm comm, int* size) { return ++queries, PMPI_Comm_size(comm, size); }
int MPI_Type_size(MPI_Datatype type, int* size) { return ++queries, PMPI_Type_size(type, size); }

int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint* start, MPI_Aint* extent) {
  return ++queries, PMPI_Type_get_extent(type, start, extent);
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return ++broadcasts, PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Finalize(void) {
  printf("the tool saw %d init, %d broadcasts and %d queries\n", inits, broadcasts, queries);
  return PMPI_Finalize();
}
#else
int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Bcast(ints(2), 2, MPI_INT, 0, WORLD);
  MPI_Bcast(ints(2 - rank), 2, MPI_INT, 0, WORLD);
  MPI_Finalize();
}
#endif
