// Prints the one-way latency of 8 bytes between two ranks, in ns, for each way of sending them.
// The ways take turns in short rounds, and each figure is the median of its rounds.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { Ways = 4, Rounds = 101, Trips = 500 };

static void blocking_trip(double* buffers, int rank) {
  if (rank == 0) MPI_Send(&buffers[0], 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(&buffers[1], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(&buffers[0], 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

static void nonblocking_trip(double* buffers, int rank) {
  MPI_Request receive;
  MPI_Request send;
  MPI_Irecv(&buffers[1], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &receive);
  if (rank == 1) MPI_Wait(&receive, MPI_STATUS_IGNORE);
  MPI_Isend(&buffers[0], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &send);
  MPI_Wait(&send, MPI_STATUS_IGNORE);
  if (rank == 0) MPI_Wait(&receive, MPI_STATUS_IGNORE);
}

static int ascending(const void* a, const void* b) {
  const double difference = *(const double*)a - *(const double*)b;
  return (difference > 0) - (difference < 0);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double on_stack[2] = {0};
  double* on_heap = calloc(2, sizeof(double));
  const struct {
    const char* name;
    void (*trip)(double*, int);
    double* buffers;
  } ways[Ways] = {{"Send and Recv, heap", blocking_trip, on_heap},
                  {"Send and Recv, stack", blocking_trip, on_stack},
                  {"Irecv, Isend and Wait, heap", nonblocking_trip, on_heap},
                  {"Irecv, Isend and Wait, stack", nonblocking_trip, on_stack}};

  double times[Ways][Rounds];
  for (int round = 0; round < Rounds; ++round) {
    for (int way = 0; way < Ways; ++way) {
      const double start = MPI_Wtime();
      for (int trip = 0; trip < Trips; ++trip) ways[way].trip(ways[way].buffers, rank);
      times[way][round] = (MPI_Wtime() - start) / (2 * Trips) * 1e9;
    }
  }
  for (int way = 0; rank == 0 && way < Ways; ++way) {
    qsort(times[way], Rounds, sizeof(double), ascending);
    printf("%s\t%.2f\n", ways[way].name, times[way][Rounds / 2]);
  }
  free(on_heap);
  MPI_Finalize();
}
