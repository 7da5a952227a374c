// Rank 0 faces ranks 1 and 2. Sizes come from the other group, and only the root of its group takes part.
// ranks: 3
// each: blocking nonblocking
// error: overflow detail=buffer-read findings=8
// error: overflow detail=buffer-written findings=11
// absent: overflow
#include "mpi_forms.h"

#define TWO 2, MPI_INT
#define SUM MPI_INT, MPI_SUM
#define IN_ORDER LIST(2, 2), LIST(0, 2), MPI_INT

static MPI_Comm both;
static int others;  // in the other group
static int root_0;  // what names that rank as the root
static int root_1;

static void reads(void) {
  RUN(Bcast, rank == 0 ? PLENTY : tight(2), TWO, root_1, both);            // @call ranks=[1]
  RUN(Gather, tight(2), TWO, PLENTY, TWO, root_1, both);                   // @call ranks=[0]
  RUN(Scatter, tight(4), TWO, PLENTY, TWO, root_0, both);                  // @call ranks=[0]
  RUN(Scatterv, tight(2), IN_ORDER, PLENTY, TWO, root_1, both);            // @call ranks=[1]
  RUN(Reduce, tight(2), PLENTY, 2, SUM, root_1, both);                     // @call ranks=[0]
  RUN(Alltoall, tight(2 * others), TWO, PLENTY, TWO, both);                // @call ranks=[0,1,2]
  RUN(Reduce_scatter_block, tight(2), PLENTY, others, SUM, both);          // @call ranks=[0,1,2]
  RUN(Reduce_scatter, tight(2), PLENTY, LIST(others, others), SUM, both);  // @call ranks=[0,1,2]
}

static void writes(void) {
  RUN(Bcast, rank == 1 ? PLENTY : tight(2), TWO, root_1, both);                 // @call ranks=[0]
  RUN(Gather, PLENTY, TWO, tight(4), TWO, root_0, both);                        // @call ranks=[0]
  RUN(Gatherv, PLENTY, TWO, tight(2), IN_ORDER, root_1, both);                  // @call ranks=[1]
  RUN(Scatter, PLENTY, TWO, tight(2), TWO, root_1, both);                       // @call ranks=[0]
  RUN(Reduce, PLENTY, tight(2), 2, SUM, root_1, both);                          // @call ranks=[1]
  RUN(Allreduce, PLENTY, tight(2), 2, SUM, both);                               // @call ranks=[0,1,2]
  RUN(Allgather, PLENTY, TWO, tight(2 * others), TWO, both);                    // @call ranks=[0,1,2]
  RUN(Allgatherv, PLENTY, TWO, tight(2 * others), IN_ORDER, both);              // @call ranks=[0,1,2]
  RUN(Alltoall, PLENTY, TWO, tight(2 * others), TWO, both);                     // @call ranks=[0,1,2]
  RUN(Alltoallv, PLENTY, IN_ORDER, tight(2 * others), IN_ORDER, both);          // @call ranks=[0,1,2]
  RUN(Reduce_scatter, PLENTY, tight(others), LIST(others, others), SUM, both);  // @call ranks=[0,1,2]
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Comm group;
  MPI_Comm_split(WORLD, rank > 0, rank, &group);
  MPI_Intercomm_create(group, 0, WORLD, rank == 0, 7, &both);
  MPI_Comm_remote_size(both, &others);
  root_0 = rank == 0 ? MPI_ROOT : 0;
  root_1 = (int[]){0, MPI_ROOT, MPI_PROC_NULL}[rank];
  fit_then_overflow(reads);
  fit_then_overflow(writes);
  MPI_Finalize();
}
