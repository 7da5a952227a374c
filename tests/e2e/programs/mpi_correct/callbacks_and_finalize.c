// The program's own code runs inside MPI calls, and after the last of them.
// ranks: 2
#include "mpi_support.h"

static int* pending;
static MPI_Request request;

static void add(void* from, void* to, int* count, MPI_Datatype* type) {
  int* scratch = ints(*count);
  MPI_Sendrecv(from, *count, MPI_INT, 0, 0, scratch, *count, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  for (int index = 0; index < *count; ++index) ((int*)to)[index] += scratch[index];
  free(scratch);
}

// As a library that hangs its state on a communicator does.
static int clean_up(MPI_Comm comm, int key, void* block, void* extra) {
  finish(&request);
  free(pending);
  return MPI_Free_mem(block);
}

static void leave_work_with(MPI_Comm comm) {
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &key, NULL);
  void* block = NULL;
  MPI_Alloc_mem(32, MPI_INFO_NULL, &block);
  MPI_Comm_set_attr(comm, key, block);
  MPI_Ibcast(pending = ints(2), 2, MPI_INT, 0, WORLD, &request);
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Op sum;
  MPI_Op_create(add, 1, &sum);
  int* total = ints(1);
  MPI_Reduce_local((int[]){5}, total, 1, MPI_INT, sum);
  CHECK(*total == 5);

  MPI_Comm copy;
  MPI_Comm_dup(WORLD, &copy);
  leave_work_with(copy);
  MPI_Comm_free(&copy);
  leave_work_with(MPI_COMM_SELF);

  int* sent = ints(2);
  int* received = ints(2);
  MPI_Request given_up;
  MPI_Isend(sent, 2, MPI_INT, peer, 0, WORLD, &given_up);
  MPI_Request_free(&given_up);
  MPI_Recv(received, 2, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
  void* attached = malloc(1000);
  MPI_Buffer_attach(attached, 1000);
  MPI_Finalize();
  free(sent);
  free(received);
  free(attached);
}
