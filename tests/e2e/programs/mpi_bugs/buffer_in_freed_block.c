// ranks: 2
// error: use-after-free allocator=heap ranks=[0,1] count=2 findings=7
// error: use-after-free allocator=mpi ranks=[0,1] count=2
#include "mpi_support.h"

static int* freed(size_t count) {
  int* block = malloc(count * sizeof(int));     // @alloc
  free(memset(block, 0, count * sizeof(int)));  // @free
  return OPAQUE(block);
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  // What is written into these must not come back as a write-after-free.
  int* news = memset(PLENTY, 'n', 64);
  MPI_Request request;
  MPI_Irecv(freed(8), 8, MPI_INT, peer, 0, WORLD, &request);  // @call by=MPI_Irecv
  MPI_Send(news, 8, MPI_INT, peer, 0, WORLD);
  finish(&request);
  MPI_Allreduce(news, freed(8) + 6, 2, MPI_INT, MPI_MAX, WORLD);             // @call by=MPI_Allreduce
  MPI_Allgather(freed(20000) + 19000, 2, MPI_INT, news, 2, MPI_INT, WORLD);  // @call size=80000

  MPI_Irecv(news, 8, MPI_INT, peer, 0, WORLD, &request);
  MPI_Send(freed(8), 8, MPI_INT, peer, 0, WORLD);  // @call by=MPI_Send
  finish(&request);

  int* before = calloc(4, sizeof(int));                     // @alloc
  OPAQUE(realloc(before, 4000));                            // @free by=realloc
  MPI_Allreduce(before, news, 4, MPI_INT, MPI_MAX, WORLD);  // @call

  // A persistent request may outlive its buffer, as long as it is not started again.
  int* halo = calloc(4, sizeof(int));  // @alloc
  MPI_Request requests[2];
  MPI_Send_init(halo, 2, MPI_INT, peer, 0, WORLD, &requests[0]);
  MPI_Recv_init(halo + 2, 2, MPI_INT, peer, 0, WORLD, &requests[1]);
  MPI_Startall(2, requests);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  free(halo);                     // @free
  MPI_Start(&requests[0]);        // @call by=MPI_Start
  MPI_Startall(1, &requests[1]);  // @call by=MPI_Startall
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  int* special = NULL;
  MPI_Alloc_mem(64, MPI_INFO_NULL, &special);                   // @alloc by=MPI_Alloc_mem
  MPI_Free_mem(special);                                        // @free by=MPI_Free_mem
  MPI_Allgather(special, 2, MPI_INT, news, 2, MPI_INT, WORLD);  // @call allocator=mpi
  MPI_Finalize();
}
