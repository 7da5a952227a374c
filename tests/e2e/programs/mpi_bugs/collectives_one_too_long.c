// Every rank's block is an int short, and the ranks named are those where that argument counts.
// ranks: 3
// each: blocking nonblocking persistent
// [mpich] each: large_blocking large_nonblocking large_persistent
// error: overflow detail=buffer-read findings=16
// error: overflow findings=22
// absent: overflow
#include "mpi_forms.h"

#define TWO 2, MPI_INT
#define MINE rank + 1, MPI_INT
#define SUM MPI_INT, MPI_SUM
// Each of these ends after 6 ints, and not with its last part.
#define UNEVEN LIST(1, 2, 3), LIST(5, 0, 2), MPI_INT
#define SHUFFLED LIST(2, 2, 2), LIST(0, 4, 2), MPI_INT
#define TYPED LIST(2, 1, 2), LIST(0, 16, 8), TYPES(MPI_INT, pair, MPI_INT)

static MPI_Datatype pair;

static void reads(void) {
  RUN(Bcast, rank == 1 ? tight(2) : PLENTY, TWO, 1, WORLD);           // @call ranks=[1]
  RUN(Gather, tight(2), TWO, PLENTY, TWO, 1, WORLD);                  // @call ranks=[0,1,2]
  RUN(Gatherv, tight(rank + 1), MINE, PLENTY, UNEVEN, 1, WORLD);      // @call ranks=[0,1,2]
  RUN(Scatter, tight(6), TWO, PLENTY, TWO, 1, WORLD);                 // @call ranks=[1] given=24 size=20
  RUN(Scatterv, tight(6), UNEVEN, PLENTY, MINE, 1, WORLD);            // @call ranks=[1]
  RUN(Allgather, tight(2), TWO, PLENTY, TWO, WORLD);                  // @call ranks=[0,1,2]
  RUN(Allgatherv, tight(rank + 1), MINE, PLENTY, UNEVEN, WORLD);      // @call ranks=[0,1,2]
  RUN(Alltoall, tight(6), TWO, PLENTY, TWO, WORLD);                   // @call ranks=[0,1,2]
  RUN(Alltoallv, tight(6), SHUFFLED, PLENTY, SHUFFLED, WORLD);        // @call ranks=[0,1,2]
  RUN(Alltoallw, tight(6), TYPED, PLENTY, TYPED, WORLD);              // @call ranks=[0,1,2]
  RUN(Reduce, tight(2), PLENTY, 2, SUM, 1, WORLD);                    // @call ranks=[0,1,2]
  RUN(Allreduce, tight(2), PLENTY, 2, SUM, WORLD);                    // @call ranks=[0,1,2]
  RUN(Reduce_scatter, tight(6), PLENTY, LIST(1, 2, 3), SUM, WORLD);   // @call ranks=[0,1,2]
  RUN(Reduce_scatter_block, tight(6), PLENTY, 2, SUM, WORLD);         // @call ranks=[0,1,2]
  RUN(Scan, tight(2), PLENTY, 2, SUM, WORLD);                         // @call ranks=[0,1,2]
  RUN(Exscan, rank == 1 ? tight(2) : PLENTY, PLENTY, 2, SUM, WORLD);  // @call ranks=[1]
}

static void writes(void) {
  RUN(Bcast, rank == 1 ? PLENTY : tight(2), TWO, 1, WORLD);        // @call ranks=[0,2]
  RUN(Gather, PLENTY, TWO, tight(6), TWO, 1, WORLD);               // @call ranks=[1] given=24 size=20
  RUN(Gatherv, PLENTY, MINE, tight(6), UNEVEN, 1, WORLD);          // @call ranks=[1]
  RUN(Scatter, PLENTY, TWO, tight(2), TWO, 1, WORLD);              // @call ranks=[0,1,2]
  RUN(Scatterv, PLENTY, UNEVEN, tight(rank + 1), MINE, 1, WORLD);  // @call ranks=[0,1,2]
  RUN(Allgather, PLENTY, TWO, tight(6), TWO, WORLD);               // @call ranks=[0,1,2]
  RUN(Allgatherv, PLENTY, MINE, tight(6), UNEVEN, WORLD);          // @call ranks=[0,1,2]
  RUN(Alltoall, PLENTY, TWO, tight(6), TWO, WORLD);                // @call ranks=[0,1,2]
  RUN(Alltoallv, PLENTY, SHUFFLED, tight(6), SHUFFLED, WORLD);     // @call ranks=[0,1,2]
  RUN(Alltoallw, PLENTY, TYPED, tight(6), TYPED, WORLD);           // @call ranks=[0,1,2]
  RUN(Reduce, PLENTY, tight(2), 2, SUM, 1, WORLD);                 // @call ranks=[1]
  RUN(Allreduce, PLENTY, tight(2), 2, SUM, WORLD);                 // @call ranks=[0,1,2]
  RUN(Reduce_scatter, PLENTY, tight(rank + 1), LIST(1, 2, 3), SUM, WORLD);  // @call ranks=[0,1,2]
  RUN(Reduce_scatter_block, PLENTY, tight(2), 2, SUM, WORLD);               // @call ranks=[0,1,2]
  RUN(Scan, PLENTY, tight(2), 2, SUM, WORLD);                               // @call ranks=[0,1,2]
  RUN(Exscan, PLENTY, tight(2), 2, SUM, WORLD);                             // @call ranks=[1,2]
}

// The receive buffer then holds the input too.
static void in_place(void) {
  RUN(Allgather, MPI_IN_PLACE, TWO, tight(6), TWO, WORLD);                 // @call ranks=[0,1,2]
  RUN(Alltoallv, MPI_IN_PLACE, SHUFFLED, tight(6), SHUFFLED, WORLD);       // @call ranks=[0,1,2]
  RUN(Allreduce, MPI_IN_PLACE, tight(2), 2, SUM, WORLD);                   // @call ranks=[0,1,2]
  RUN(Reduce_scatter, MPI_IN_PLACE, tight(6), LIST(1, 2, 3), SUM, WORLD);  // @call ranks=[0,1,2]
  RUN(Reduce_scatter_block, MPI_IN_PLACE, tight(6), 2, SUM, WORLD);        // @call ranks=[0,1,2]
  RUN(Exscan, MPI_IN_PLACE, tight(2), 2, SUM, WORLD);                      // @call ranks=[0,1,2]
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  fit_then_overflow(reads);
  fit_then_overflow(writes);
  fit_then_overflow(in_place);
  MPI_Finalize();
}
