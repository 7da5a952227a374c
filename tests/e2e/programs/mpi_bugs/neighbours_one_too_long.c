// The number of parts comes from the topology, and the part of a missing neighbour is not touched.
// ranks: 3
// each: blocking nonblocking persistent
// [mpich] each: large_blocking large_nonblocking large_persistent
// error: overflow detail=buffer-read findings=7
// error: overflow detail=buffer-written findings=8
// absent: overflow
#include "mpi_forms.h"

#define TWO 2, MPI_INT
#define SWAPPED LIST(2, 2), LIST(2, 0), MPI_INT
#define TYPED LIST(2, 2), ADDRESSES(8, 0), TYPES(MPI_INT, MPI_INT)

static MPI_Comm ring;
static MPI_Comm line;
static MPI_Comm graph;  // rank 0 is next to the others
static MPI_Comm fan;    // rank 0 sends to the others

static void reads(void) {
  RUN(Neighbor_allgather, tight(2), TWO, PLENTY, TWO, ring);          // @call ranks=[0,1,2]
  RUN(Neighbor_allgatherv, tight(2), TWO, PLENTY, SWAPPED, ring);     // @call ranks=[0,1,2]
  RUN(Neighbor_alltoall, tight(4), TWO, PLENTY, TWO, ring);           // @call ranks=[0,1,2]
  RUN(Neighbor_alltoallv, tight(4), SWAPPED, PLENTY, SWAPPED, ring);  // @call ranks=[0,1,2]
  RUN(Neighbor_alltoallw, tight(4), TYPED, PLENTY, TYPED, ring);      // @call ranks=[0,1,2]
  RUN(Neighbor_alltoall, tight(4), TWO, PLENTY, TWO, line);           // @call ranks=[0,1]
  RUN(Neighbor_alltoall, tight(4), TWO, PLENTY, TWO, fan);            // @call ranks=[0]
}

static void writes(void) {
  RUN(Neighbor_allgather, PLENTY, TWO, tight(4), TWO, ring);          // @call ranks=[0,1,2]
  RUN(Neighbor_allgatherv, PLENTY, TWO, tight(4), SWAPPED, ring);     // @call ranks=[0,1,2]
  RUN(Neighbor_alltoall, PLENTY, TWO, tight(4), TWO, ring);           // @call ranks=[0,1,2]
  RUN(Neighbor_alltoallv, PLENTY, SWAPPED, tight(4), SWAPPED, ring);  // @call ranks=[0,1,2]
  RUN(Neighbor_alltoallw, PLENTY, TYPED, tight(4), TYPED, ring);      // @call ranks=[0,1,2]
  RUN(Neighbor_alltoallv, PLENTY, SWAPPED, tight(4), SWAPPED, line);  // @call ranks=[1,2]
  RUN(Neighbor_allgather, PLENTY, TWO, tight(4), TWO, graph);         // @call ranks=[0]
  RUN(Neighbor_alltoall, PLENTY, TWO, tight(2), TWO, fan);            // @call ranks=[1,2]
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){1}, 0, &ring);
  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
  MPI_Graph_create(WORLD, 3, (int[]){2, 3, 4}, (int[]){1, 2, 0, 0}, 0, &graph);
  MPI_Dist_graph_create_adjacent(WORLD, rank != 0, (int[]){0}, MPI_UNWEIGHTED, rank == 0 ? 2 : 0,
                                 (int[]){1, 2}, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &fan);
  fit_then_overflow(reads);
  fit_then_overflow(writes);
  MPI_Finalize();
}
