// As an interpreter's module does it: the program itself has no MPI symbol in sight.
// ranks: 2
// plugin:
// flags: -Wl,--as-needed
// error: overflow ranks=[1] size=4
// error: free-in-flight ranks=[0,1]
#ifdef LIBRARY
#include "mpi_support.h"

void solve(void) {
  start_mpi(0, NULL);
  MPI_Bcast(ints(2 - rank), 2, MPI_INT, 0, WORLD);  // @call in=solve
  int* block = ints(2);
  MPI_Request request;
  MPI_Ibcast(block, 2, MPI_INT, 0, WORLD, &request);  // @call
  free(block);                                        // @bad-free
  finish(&request);
  MPI_Finalize();
}
#else
#include "support.h"

int main(void) {
  void (*solve)(void) = dlsym(load_plugin(PLUGIN_FILE(1), RTLD_LOCAL), "solve");
  CHECK(dlsym(RTLD_DEFAULT, "MPI_Bcast") == NULL);
  solve();
}
#endif
