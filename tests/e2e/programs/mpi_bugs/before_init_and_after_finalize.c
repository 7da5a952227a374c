// ranks: 2
// error: double-free ranks=[0,1] count=2 findings=2
// error: double-free ranks=[1] count=1
#include "mpi_support.h"

#define FREE_TWICE(size) \
  for (void *block = malloc(size), *turn = 0; turn < OPAQUE((void*)2); ++turn) free(block)

int main(int argc, char** argv) {
  FREE_TWICE(8);  // @bad-free size=8
  start_mpi(argc, argv);
  MPI_Finalize();
  FREE_TWICE(9);  // @bad-free size=9
  // A rank's child belongs to that rank.
  if (rank == 1) {
    const pid_t child = fork();
    if (child == 0) {
      FREE_TWICE(10);  // @bad-free ranks=[1]
      _exit(0);
    }
    await_success(child);
  }
}
