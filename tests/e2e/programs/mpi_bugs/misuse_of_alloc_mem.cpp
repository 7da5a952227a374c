// ranks: 2
// error: double-free allocator=mpi ranks=[0,1] count=2
// error: mismatched-free allocator=mpi ranks=[0,1] count=2 findings=3
// error: mismatched-free allocator=heap ranks=[0,1] count=2 findings=2
// error: invalid-free allocator=mpi where=interior ranks=[0,1]
// error: invalid-free allocator=mpi where=stack ranks=[0,1]
// error: overflow ranks=[0,1]
// prints: finished
#include "mpi_support.h"

#define ALLOC_MEM(size)                          \
  ({                                             \
    char* block_;                                \
    MPI_Alloc_mem(size, MPI_INFO_NULL, &block_); \
    block_;                                      \
  })

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  char* twice = ALLOC_MEM(100);
  MPI_Free_mem(twice);  // @free by=MPI_Free_mem
  MPI_Free_mem(twice);  // @bad-free kind=double-free

  free(ALLOC_MEM(101));                // @bad-free size=101
  delete[] ALLOC_MEM(102);             // @bad-free size=102
  free(realloc(ALLOC_MEM(103), 500));  // @bad-free size=103
  MPI_Free_mem(malloc(104));           // @bad-free size=104
  MPI_Free_mem(new char[105]);         // @bad-free size=105

  MPI_Free_mem(ALLOC_MEM(106) + 16);  // @bad-free where=interior
  MPI_Free_mem(&argc);                // @bad-free where=stack
  OPAQUE(ALLOC_MEM(30))[30] = 1;
  MPI_Finalize();
  puts("finished");
}
