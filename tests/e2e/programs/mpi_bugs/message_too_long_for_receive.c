// Each receive is posted for far more than its block holds. What arrives fits, and then is an int too long.
// ranks: 2
// each: statuses ignored
// [mpich] each: large
// error: overflow detail=buffer-written ranks=[0,1] count=2 size=4 findings=16
#include "mpi_forms.h"

#define POSTED tight(2), 50, MPI_INT
#define FROM peer, 0, WORLD
#define STATUS (argument_is("statuses") ? memset(statuses, 0, sizeof statuses) : MPI_STATUS_IGNORE)
#define STATUSES (argument_is("statuses") ? memset(statuses, 0, sizeof statuses) : MPI_STATUSES_IGNORE)

static MPI_Status statuses[3];

static void receives(void) {
  for (int message = 0; message < 15; ++message) MPI_Bsend(PLENTY, 2, MPI_INT, peer, 0, WORLD);
  // In the middle of a list, so that its status is not always the first.
  MPI_Request list[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Request* request = &list[1];
  MPI_Message message;
  int which[3];
  int done = 0;

  SIZED(MPI_Recv, POSTED, FROM, STATUS);  // @call
  MPI_Mprobe(FROM, &message, STATUS);
  SIZED(MPI_Mrecv, POSTED, &message, STATUS);  // @call
  MPI_Mprobe(FROM, &message, STATUS);
  SIZED(MPI_Imrecv, POSTED, &message, request);  // @call
  MPI_Wait(request, STATUS);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  MPI_Wait(request, STATUS);
  SIZED(MPI_Irecv, POSTED, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, request);  // @call
  MPI_Wait(request, STATUS);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  MPI_Waitall(3, list, STATUSES);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  MPI_Waitany(3, list, which, STATUS);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  MPI_Waitsome(3, list, &done, which, STATUSES);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  for (done = 0; !done;) MPI_Test(request, &done, STATUS);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  for (done = 0; !done;) MPI_Testall(3, list, &done, STATUSES);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  for (done = 0; !done;) MPI_Testany(3, list, which, &done, STATUS);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  for (done = 0; !done;) MPI_Testsome(3, list, &done, which, STATUSES);
  SIZED(MPI_Irecv, POSTED, FROM, request);  // @call
  for (done = 0; !done;) MPI_Request_get_status(*request, &done, STATUS);
  MPI_Wait(request, STATUS);
  SIZED(MPI_Recv_init, POSTED, FROM, request), RUN_ONCE(request);         // @call
  SIZED(MPI_Recv_init, POSTED, FROM, request), MPI_Startall(1, request);  // @call
  MPI_Waitall(3, list, STATUSES);
  MPI_Request_free(request);
  SIZED(MPI_Sendrecv, PLENTY, 2, MPI_INT, peer, 0, POSTED, FROM, STATUS);  // @call
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Buffer_attach(malloc(16384), 16384);
  fit_then_overflow(receives);
  MPI_Finalize();
}
