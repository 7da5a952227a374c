// One thread's request handle is another's as soon as it has ended, before the first has noticed.
// ranks: 2
#include "mpi_support.h"

enum { THREADS = 4, TURNS = 400 };

static void* talk_to_own_rank(void* number) {
  const int tag = (int)(intptr_t)number;
  for (int turn = 0; turn < TURNS; ++turn) {
    const int count = 1 + (turn + tag) % 9;
    MPI_Datatype type;
    MPI_Type_contiguous(count, MPI_INT, &type);
    MPI_Type_commit(&type);
    int* incoming = ints(count);
    int* outgoing = NULL;
    MPI_Alloc_mem(count * 4, MPI_INFO_NULL, &outgoing);
    outgoing[count - 1] = turn;
    MPI_Request requests[2];
    MPI_Irecv(incoming, 1, type, rank, tag, WORLD, &requests[0]);
    MPI_Isend(outgoing, 1, type, rank, tag, WORLD, &requests[1]);
    MPI_Type_free(&type);
    OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    CHECK(incoming[count - 1] == turn);
    free(incoming);
    MPI_Free_mem(outgoing);
  }
  return NULL;
}

static void* finish_for_another(void* request) {
  finish(request);
  return NULL;
}

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  CHECK(level == MPI_THREAD_MULTIPLE);
  MPI_Comm_rank(WORLD, &rank);
  pthread_t threads[THREADS];
  for (intptr_t index = 0; index < THREADS; ++index)
    threads[index] = start_thread(talk_to_own_rank, (void*)index);
  for (int index = 0; index < THREADS; ++index) join_thread(threads[index]);

  int* block = ints(2);
  MPI_Request request;
  MPI_Ibcast(block, 2, MPI_INT, 0, WORLD, &request);
  in_thread(finish_for_another, &request);
  free(block);
  MPI_Finalize();
}
