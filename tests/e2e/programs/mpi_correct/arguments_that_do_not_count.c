// MPI ignores these, so they may be freed blocks, wild lists, absurd counts and null or wild types.
// ranks: 3
// each: blocking nonblocking persistent
// [mpich] each: large_blocking
#include "mpi_forms.h"

#define TWO 2, MPI_INT
#define SUM MPI_INT, MPI_SUM
#define IN_ORDER LIST(2, 2, 2), LIST(0, 2, 4), MPI_INT
#define TYPED LIST(2, 2, 2), LIST(0, 8, 16), TYPES(MPI_INT, MPI_INT, MPI_INT)
#define WILD ((void*)24)
#define NO_AMOUNT 1000000, MPI_DATATYPE_NULL
#define NO_LISTS WILD, WILD, MPI_DATATYPE_NULL

static int* stale;

static void at_the_root(void) {
  RUN(Gather, MPI_IN_PLACE, NO_AMOUNT, ints(6), TWO, 1, WORLD);
  RUN(Gatherv, MPI_IN_PLACE, NO_AMOUNT, ints(6), IN_ORDER, 1, WORLD);
  RUN(Scatter, ints(6), TWO, MPI_IN_PLACE, NO_AMOUNT, 1, WORLD);
  RUN(Scatterv, ints(6), IN_ORDER, MPI_IN_PLACE, NO_AMOUNT, 1, WORLD);
  RUN(Reduce, MPI_IN_PLACE, ints(2), 2, SUM, 1, WORLD);
}

static void away_from_the_root(void) {
  RUN(Gather, ints(2), TWO, stale, NO_AMOUNT, 1, WORLD);
  RUN(Gatherv, ints(2), TWO, stale, NO_LISTS, 1, WORLD);
  RUN(Scatter, stale, NO_AMOUNT, ints(2), TWO, 1, WORLD);
  RUN(Scatterv, stale, NO_LISTS, ints(2), TWO, 1, WORLD);
  RUN(Reduce, ints(2), stale, 2, SUM, 1, WORLD);
}

static void in_place(void) {
  RUN(Allgather, MPI_IN_PLACE, NO_AMOUNT, ints(6), TWO, WORLD);
  RUN(Allgatherv, MPI_IN_PLACE, NO_AMOUNT, ints(6), IN_ORDER, WORLD);
  RUN(Alltoall, MPI_IN_PLACE, NO_AMOUNT, ints(6), TWO, WORLD);
  RUN(Alltoallv, MPI_IN_PLACE, NO_LISTS, ints(6), IN_ORDER, WORLD);
  RUN(Alltoallw, MPI_IN_PLACE, WILD, WILD, WILD, ints(6), TYPED, WORLD);
  RUN(Allreduce, MPI_IN_PLACE, ints(2), 2, SUM, WORLD);
  RUN(Reduce_scatter, MPI_IN_PLACE, ints(6), LIST(1, 2, 3), SUM, WORLD);
  RUN(Reduce_scatter_block, MPI_IN_PLACE, ints(6), 2, SUM, WORLD);
  RUN(Scan, MPI_IN_PLACE, ints(2), 2, SUM, WORLD);
  RUN(Exscan, MPI_IN_PLACE, ints(2), 2, SUM, WORLD);
}

static void with_nothing_to_move(void) {
  MPI_Datatype empty;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  RUN(Bcast, stale, 0, MPI_INT, 0, WORLD);
  RUN(Bcast, ints(1) + 2, 0, MPI_INT, 0, WORLD);
  RUN(Bcast, stale, 100, empty, 0, WORLD);
  RUN(Allgatherv, rank == 1 ? ints(1) : stale, rank == 1, MPI_INT, ints(1), LIST(0, 1, 0), LIST(-900, 0, 900),
      MPI_INT, WORLD);
  RUN(Reduce_scatter, ints(2), rank == 0 ? ints(2) : stale, LIST(2, 0, 0), SUM, WORLD);
  RUN(Exscan, ints(2), rank == 0 ? stale : ints(2), 2, SUM, WORLD);
}

static void with_missing_neighbours(void) {
  MPI_Comm line;
  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
  const int parts = rank == 2 ? 1 : 2;
  RUN(Neighbor_allgather, ints(2), TWO, ints(2 * parts), TWO, line);
  RUN(Neighbor_alltoall, ints(2 * parts), TWO, ints(2 * parts), TWO, line);
  const int left = rank == 0 ? -500 : 0;
  const int right = rank == 2 ? 500 : 2;
  RUN(Neighbor_alltoallv, ints(4), LIST(2, 2), LIST(left, right), MPI_INT, ints(4), LIST(2, 2),
      LIST(left, right), MPI_INT, line);
  MPI_Comm lonely;
  MPI_Cart_create(MPI_COMM_SELF, 1, (int[]){1}, (int[]){0}, 0, &lonely);
  RUN(Neighbor_allgather, ints(1), TWO, stale, TWO, lonely);
}

static void with_no_process(void) {
  MPI_Request requests[3];
  int* block = ints(1);
  SIZED(MPI_Send, block, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  SIZED(MPI_Recv, stale, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
  SIZED(MPI_Sendrecv, block - 1, TWO, MPI_PROC_NULL, 0, block + 1, TWO, MPI_PROC_NULL, 0, WORLD,
        MPI_STATUS_IGNORE);
  SIZED(MPI_Sendrecv_replace, stale, TWO, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Message message;
  MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, MPI_STATUS_IGNORE);
  SIZED(MPI_Mrecv, stale, TWO, &message, MPI_STATUS_IGNORE);
  SIZED(MPI_Isend, block, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[0]);
  SIZED(MPI_Irecv, block, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[1]);
  SIZED(MPI_Recv_init, block, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[2]);
  MPI_Start(&requests[2]);
  free(block);
  OK(MPI_Waitall(3, requests, MPI_STATUSES_IGNORE));
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  stale = ints(3);
  free(stale);
  rank == 1 ? at_the_root() : away_from_the_root();
  in_place();
  with_nothing_to_move();
  with_missing_neighbours();
  with_no_process();
  MPI_Finalize();
}
