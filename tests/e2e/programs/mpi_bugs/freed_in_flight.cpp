// Each message still arrives, and what it writes is not a second bug.
// ranks: 2
// error: free-in-flight allocator=heap ranks=[0,1] count=2 findings=11
// error: free-in-flight allocator=mpi ranks=[0,1] count=2
#include <vector>

#include "mpi_support.h"

#define FOUR 4, MPI_INT, peer, 0, WORLD

static MPI_Request request;
static int news[4] = {1, 2, 3, 4};

static void send_and_finish() {
  MPI_Barrier(WORLD);
  MPI_Send(news, FOUR);
  finish(&request);
}

static void receive_and_finish() {
  MPI_Recv(PLENTY, FOUR, MPI_STATUS_IGNORE);
  finish(&request);
}

static void by_each_function() {
  int* block = ints(16);
  MPI_Irecv(block + 12, FOUR, &request);  // @call by=MPI_Irecv
  free(block);                            // @bad-free by=free
  send_and_finish();

  block = new int[4];
  MPI_Irecv(block, FOUR, &request);  // @call
  delete[] block;                    // @bad-free
  send_and_finish();

  block = ints(4);
  MPI_Irecv(block, FOUR, &request);                 // @call
  block = static_cast<int*>(realloc(block, 4000));  // @bad-free by=realloc
  send_and_finish();
  free(block);

  std::vector<int> cells(4);
  MPI_Irecv(cells.data(), FOUR, &request);  // @call
  cells.resize(1000);                       // @bad-free
  send_and_finish();

  block = ints(1 << 20);
  MPI_Irecv(block + 900000, FOUR, &request);  // @call size=4194304
  free(block);                                // @bad-free
  send_and_finish();

  MPI_Alloc_mem(16, MPI_INFO_NULL, &block);
  MPI_Irecv(block, FOUR, &request);  // @call allocator=mpi
  MPI_Free_mem(block);               // @bad-free by=MPI_Free_mem
  send_and_finish();
}

static void of_each_request() {
  // So small a message has already gone, which the program cannot know.
  int* block = ints(4);
  MPI_Isend(block, FOUR, &request);  // @call by=MPI_Isend
  free(block);                       // @bad-free
  receive_and_finish();

  block = ints(4);
  MPI_Recv_init(block, FOUR, &request), MPI_Start(&request);  // @call
  free(block);                                                // @bad-free
  send_and_finish();

  block = ints(4);
  MPI_Iallreduce(block, PLENTY, 4, MPI_INT, MPI_SUM, WORLD, &request);  // @call by=MPI_Iallreduce
  free(block);                                                          // @bad-free
  finish(&request);

  block = ints(8);
  MPI_Iallgather(news, 4, MPI_INT, block, 4, MPI_INT, WORLD, &request);  // @call by=MPI_Iallgather
  free(block);                                                           // @bad-free
  finish(&request);
}

static void while_one_is_left() {
  int* block = ints(8);
  MPI_Request first;
  MPI_Irecv(block, FOUR, &first);
  MPI_Irecv(block + 4, FOUR, &request);  // @call
  MPI_Send(news, FOUR);
  finish(&first);
  free(block);  // @bad-free
  send_and_finish();

  block = ints(4);
  MPI_Irecv(block, FOUR, &request);  // @call
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  free(block);  // @bad-free
  send_and_finish();
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  by_each_function();
  of_each_request();
  while_one_is_left();
  MPI_Finalize();
}
