// ranks: 2
// options: --pools $SLAB
// error: overflow allocator=heap ranks=[0,1] findings=4
// error: overflow allocator=mpi ranks=[0,1] size=40
// error: overflow allocator=slab ranks=[0,1] size=16
#include "mpi_support.h"
#include "slab.h"

#define GATHER(block, bytes) MPI_Gather(block, bytes, MPI_BYTE, sink, bytes, MPI_BYTE, 0, MPI_COMM_SELF)

static char sink[4 << 20];
static Slab slab;

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  char* large = new char[3000000]();
  GATHER(large + 2999990, 10);
  GATHER(large + 2999990, 11);  // @call size=3000000 offset=2999990
  char* medium = new char[30000]();
  GATHER(medium + 29000, 1000);
  GATHER(medium + 29000, 1001);  // @call size=30000
  GATHER(medium + 30000, 0);
  GATHER(medium + 30000, 1);  // @call offset=30000
  void* aligned = aligned_alloc(4096, 4096);
  GATHER(aligned, 4096);
  GATHER(aligned, 4097);  // @call size=4096
  void* special = nullptr;
  MPI_Alloc_mem(40, MPI_INFO_NULL, &special);
  GATHER(special, 40);
  GATHER(special, 41);  // @call allocator=mpi
  slab_get(&slab, 16);  // a pool's first block may stand for its whole chunk
  void* piece = slab_get(&slab, 16);
  GATHER(piece, 16);
  GATHER(piece, 17);  // @call allocator=slab
  MPI_Finalize();
}
