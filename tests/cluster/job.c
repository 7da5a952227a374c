// A job for scripts/test-cluster. Its ranks talk to each other, and then those after the first do what the
// arguments say, in order: free a `heap` or `pool` block twice, or `wait` to be killed.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char slots[4][16];
static int slots_taken;

void* slot_take(size_t size) { return size <= sizeof slots[0] ? slots[slots_taken++ % 4] : NULL; }
void slot_give(void* slot) { *(char*)slot = 0; }

static void release_twice(void* block, void (*release)(void*)) {
  release(block);
  release(block);  // NOLINT(clang-analyzer-unix.Malloc)
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int sum = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("sum %d\n", sum);
  for (int index = 1; index < argc && rank > 0; ++index) {
    if (strcmp(argv[index], "heap") == 0) release_twice(malloc(8), free);
    if (strcmp(argv[index], "pool") == 0) release_twice(slot_take(8), slot_give);
    if (strcmp(argv[index], "wait") == 0) {
      puts("waiting");
      fflush(stdout);
      sleep(600);
    }
  }
  MPI_Finalize();
}
