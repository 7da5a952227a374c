// The libraries build these on their own allocator and their own messages.
// ranks: 2
#include "mpi_support.h"

static void use_file(void) {
  MPI_File file;
  OK(MPI_File_open(WORLD, "cells", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
  MPI_Datatype every_other;
  MPI_Type_vector(50, 1, 2, MPI_INT, &every_other);
  MPI_Type_commit(&every_other);
  OK(MPI_File_set_view(file, 4 * rank, MPI_INT, every_other, "native", MPI_INFO_NULL));
  int* cells = ints(50);
  cells[49] = 7 + rank;
  OK(MPI_File_write_all(file, cells, 50, MPI_INT, MPI_STATUS_IGNORE));
  free(cells);
  cells = ints(50);
  MPI_Request request;
  OK(MPI_File_iread_at_all(file, 0, cells, 50, MPI_INT, &request));
  finish(&request);
  CHECK(cells[49] == 7 + rank);
  free(cells);
  OK(MPI_File_close(&file));
}

static void use_window(MPI_Win* window, int* own) {
  int* value = ints(1);
  *value = 7 + rank;
  MPI_Win_fence(0, *window);
  OK(MPI_Put(value, 1, MPI_INT, peer, 3, 1, MPI_INT, *window));
  MPI_Win_fence(0, *window);
  CHECK(own[3] == 7 + peer);
  free(value);
  OK(MPI_Bcast(own, 4, MPI_INT, 0, WORLD));
  OK(MPI_Win_free(window));
}

static void use_windows(void) {
  MPI_Win window;
  int* own = NULL;
  OK(MPI_Alloc_mem(16, MPI_INFO_NULL, &own));
  OK(MPI_Win_create(own, 16, 4, MPI_INFO_NULL, WORLD, &window));
  use_window(&window, own);
  OK(MPI_Free_mem(own));
  OK(MPI_Win_allocate(16, 4, MPI_INFO_NULL, WORLD, &own, &window));
  use_window(&window, own);

  // The ranks' parts of a shared window are one buffer.
  OK(MPI_Win_allocate_shared(16, 4, MPI_INFO_NULL, WORLD, &own, &window));
  OK(MPI_Allreduce(own - 4 * rank, PLENTY, 8, MPI_INT, MPI_MAX, WORLD));
  use_window(&window, own);
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  use_file();
  use_windows();
  void* nothing = NULL;
  OK(MPI_Alloc_mem(0, MPI_INFO_NULL, &nothing));
  OK(MPI_Free_mem(nothing));
  MPI_Finalize();
}
