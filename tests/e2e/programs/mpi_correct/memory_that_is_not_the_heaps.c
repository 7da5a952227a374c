// ranks: 2
// options: --quarantine 0
#include <sys/mman.h>

#include "mpi_support.h"

enum { LARGE = 48 << 20 };

static int in_static_memory[100];

static void broadcast(void* buffer, int bytes) { OK(MPI_Bcast(buffer, bytes, MPI_BYTE, 0, WORLD)); }

static void where_a_block_was(void) {
  char* block = malloc(LARGE);
  broadcast(block, 16);
  free(block);
  char* page = (char*)((uintptr_t)OPAQUE(block) & -4096UL);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
  CHECK(mmap(page, LARGE, PROT_READ | PROT_WRITE, flags, -1, 0) == page);
  broadcast(block, 16);
  broadcast(block + LARGE / 2, 16);
}

static void in_blocks_that_change(void) {
  for (int size = 100000; size < 4000000; size *= 3) {
    char* block = calloc(size, 1);
    broadcast(block + size - 8, 8);
    block = realloc(block, 2 * size);
    broadcast(block + size - 8, 4096);
    free(block);
  }
  char* block = calloc(5, 1);
  broadcast(block, 5);
  free(block);
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  int on_stack[100] = {0};
  broadcast(on_stack, sizeof on_stack);
  broadcast(in_static_memory, sizeof in_static_memory);
  where_a_block_was();
  in_blocks_that_change();
  MPI_Finalize();
}
