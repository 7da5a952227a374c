// only: mpich
// ranks: 2
// flags: -l:libmpich.a -lhwloc -lucp -lucs -lm -Wl,--as-needed
// error: overflow ranks=[1] size=4
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  CHECK(dlopen("libmpich.so.12", RTLD_NOW | RTLD_NOLOAD) == NULL);
  MPI_Bcast(ints(2 - rank), 2, MPI_INT, 0, WORLD);  // @call
  MPI_Finalize();
}
