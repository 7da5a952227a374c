// Each of two ranks writes its pid to a file, and then waits for a message that never comes.
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  for (int turn = 0; turn < OPAQUE(3); ++turn) MPI_Bcast(ints(2 - rank), 2, MPI_INT, 0, WORLD);
  int* block = ints(2);
  MPI_Request request;
  MPI_Irecv(block, 2, MPI_INT, peer, 0, WORLD, &request);
  free(block);
  FILE* file = fopen(rank == 0 ? "pid.0" : "pid.1", "w");
  fprintf(file, "%d\n", getpid());
  fclose(file);
  alarm(60);  // a launcher puts its ranks where the test's clean-up does not reach
  finish(&request);
}
