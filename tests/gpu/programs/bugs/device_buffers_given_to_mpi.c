// One rank, so that a library without GPU support has no need to touch them.
// only: mpi
// error: overflow allocator=cuda-device size=400 given=404
// error: use-after-free allocator=cuda-device size=400
// error: free-in-flight allocator=cuda-managed
#include <mpi.h>

#include "gpu_support.h"

int main(void) {
  void *values, *inbox;
  MPI_Request request;
  MPI_Init(NULL, NULL);
  OK(cudaMalloc(&values, 400));                             // @alloc
  OK(cudaMallocManaged(&inbox, 400, cudaMemAttachGlobal));  // @alloc
  MPI_Bcast(values, 100, MPI_INT, 0, MPI_COMM_SELF);
  MPI_Bcast(values, 101, MPI_INT, 0, MPI_COMM_SELF);              // @call kind=overflow
  OK(cudaFree(values));                                           // @free
  MPI_Bcast(values, 100, MPI_INT, 0, MPI_COMM_SELF);              // @call kind=use-after-free
  MPI_Irecv(inbox, 100, MPI_INT, 0, 0, MPI_COMM_SELF, &request);  // @call kind=free-in-flight
  OK(cudaFree(inbox));                                            // @bad-free
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
