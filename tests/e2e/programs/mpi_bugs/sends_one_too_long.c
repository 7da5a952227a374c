// ranks: 2
// each: small
// [mpich] each: large
// [openmpi] error: overflow ranks=[0,1] count=2 size=4 given=8 findings=14
// [mpich] error: overflow ranks=[0,1] count=2 size=4 given=8 findings=16
// absent: overflow
#include "mpi_forms.h"

#define MESSAGE tight(2), 2, MPI_INT, peer, 0
#define REPLY 2, MPI_INT, peer, 0, WORLD

enum { PLAIN_SENDS = 12 };

static void sends(void) {
  MPI_Request receives[PLAIN_SENDS];
  for (int index = 0; index < PLAIN_SENDS; ++index) MPI_Irecv(PLENTY, REPLY, &receives[index]);
  MPI_Barrier(WORLD);
  MPI_Request sent;
  SIZED(MPI_Send, MESSAGE, WORLD);                                // @call
  SIZED(MPI_Bsend, MESSAGE, WORLD);                               // @call
  SIZED(MPI_Ssend, MESSAGE, WORLD);                               // @call
  SIZED(MPI_Rsend, MESSAGE, WORLD);                               // @call
  SIZED(MPI_Isend, MESSAGE, WORLD, &sent), finish(&sent);         // @call
  SIZED(MPI_Ibsend, MESSAGE, WORLD, &sent), finish(&sent);        // @call
  SIZED(MPI_Issend, MESSAGE, WORLD, &sent), finish(&sent);        // @call
  SIZED(MPI_Irsend, MESSAGE, WORLD, &sent), finish(&sent);        // @call
  SIZED(MPI_Send_init, MESSAGE, WORLD, &sent), RUN_ONCE(&sent);   // @call
  SIZED(MPI_Bsend_init, MESSAGE, WORLD, &sent), RUN_ONCE(&sent);  // @call
  SIZED(MPI_Ssend_init, MESSAGE, WORLD, &sent), RUN_ONCE(&sent);  // @call
  SIZED(MPI_Rsend_init, MESSAGE, WORLD, &sent), RUN_ONCE(&sent);  // @call
  MPI_Waitall(PLAIN_SENDS, receives, MPI_STATUSES_IGNORE);

  SIZED(MPI_Sendrecv, MESSAGE, PLENTY, REPLY, MPI_STATUS_IGNORE);           // @call detail=buffer-read
  SIZED(MPI_Sendrecv_replace, MESSAGE, peer, 0, WORLD, MPI_STATUS_IGNORE);  // @call detail=buffer-written
#if MPI_VERSION >= 4
  SIZED(MPI_Isendrecv, MESSAGE, PLENTY, REPLY, &sent), finish(&sent);           // [mpich] @call
  SIZED(MPI_Isendrecv_replace, MESSAGE, peer, 0, WORLD, &sent), finish(&sent);  // [mpich] @call
#endif
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Buffer_attach(malloc(8192), 8192);
  fit_then_overflow(sends);
  MPI_Finalize();
}
