// A bad argument gets the library's own answer, and the program's error handler runs once for it.
// ranks: 2
// prints: handler
#include "mpi_support.h"

#define SHOW(call) show(#call, call)

static int handled;

static void count_error(MPI_Comm* comm, int* code, ...) { ++handled; }

static void show(const char* call, int code) {
  MPI_Error_class(code, &code);
  if (rank == 0) printf("%s: class %d, handler ran %d times\n", call, code, handled);
  handled = 0;
}

static void make_bad_calls(void) {
  int* block = ints(4);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Datatype uncommitted;
  MPI_Type_contiguous(2, MPI_INT, &uncommitted);
  SHOW(MPI_Send(block, -1, MPI_INT, peer, 0, WORLD));
  SHOW(MPI_Send(block, 1, MPI_DATATYPE_NULL, peer, 0, WORLD));
  SHOW(MPI_Send(block, 1, uncommitted, peer, 0, WORLD));
  SHOW(MPI_Send(block, 1, MPI_INT, 99, 0, WORLD));
  SHOW(MPI_Send(block, 1, MPI_INT, peer, 0, MPI_COMM_NULL));
  SHOW(MPI_Isend(block, 1, MPI_INT, peer, -5, WORLD, &request));
  SHOW(MPI_Irecv(block, 1, MPI_INT, 99, 0, WORLD, &request));
  SHOW(MPI_Irecv(block, 1, MPI_INT, peer, 0, WORLD, NULL));
  SHOW(MPI_Bcast(block, 1, MPI_INT, 99, WORLD));
  SHOW(MPI_Gather(block, 1, MPI_INT, block + 2, 1, MPI_INT, 0, MPI_COMM_NULL));
  SHOW(MPI_Allgather(block, 1, MPI_INT, block + 2, 1, MPI_DATATYPE_NULL, WORLD));
  SHOW(MPI_Allreduce(block, block + 2, 1, MPI_INT, MPI_OP_NULL, WORLD));
#ifdef OPEN_MPI
  SHOW(MPI_Neighbor_allgather(block, 1, MPI_INT, block + 2, 1, MPI_INT, WORLD));
  SHOW(MPI_Alltoallv(block, NULL, NULL, MPI_INT, block + 2, NULL, NULL, MPI_INT, WORLD));
#endif
  SHOW(MPI_Alloc_mem(-1, MPI_INFO_NULL, &request));

  // With a request pending, so that these have something to look for.
  MPI_Irecv(block, 1, MPI_INT, peer, 0, WORLD, &request);
  SHOW(MPI_Wait(NULL, MPI_STATUS_IGNORE));
  SHOW(MPI_Waitall(-1, &request, MPI_STATUSES_IGNORE));
  SHOW(MPI_Waitall(2, NULL, MPI_STATUSES_IGNORE));
  SHOW(MPI_Test(&request, NULL, MPI_STATUS_IGNORE));
  SHOW(MPI_Start(NULL));
  SHOW(MPI_Request_free(NULL));
  // A truncated message ends its request all the same.
  MPI_Send(block + 1, 3, MPI_INT, peer, 0, WORLD);
  SHOW(MPI_Wait(&request, MPI_STATUS_IGNORE));
  MPI_Irecv(block, 1, MPI_INT, peer, 0, WORLD, &request);
  MPI_Send(block + 1, 3, MPI_INT, peer, 0, WORLD);
  MPI_Status status;
  SHOW(MPI_Waitall(1, &request, &status));
  free(block);
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Errhandler handlers[2] = {MPI_ERRORS_RETURN};
  MPI_Comm_create_errhandler(count_error, &handlers[1]);
  for (int index = 0; index < 2; ++index) {
    MPI_Comm_set_errhandler(WORLD, handlers[index]);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handlers[index]);
    make_bad_calls();
  }
  MPI_Finalize();
}
