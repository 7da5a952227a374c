// Only what arrives is written, so these deserve a note and no more. The statuses are still the library's.
// ranks: 2
// note: overflow detail=buffer-posted ranks=[0,1] size=8 given=200 findings=4
#include "mpi_support.h"

#define POSTED ints(2), 50, MPI_INT, peer, MPI_ANY_TAG, WORLD

static void expect_message(const MPI_Status* status, int tag) {
  int count = 0;
  MPI_Get_count(status, MPI_INT, &count);
  CHECK(count == 2 && status->MPI_SOURCE == peer && status->MPI_TAG == tag);
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Buffer_attach(malloc(4096), 4096);
  for (int tag = 0; tag < 3; ++tag) MPI_Bsend(PLENTY, 2, MPI_INT, peer, tag, WORLD);
  MPI_Status statuses[2];
  MPI_Recv(POSTED, statuses);  // @call by=MPI_Recv
  expect_message(statuses, 0);
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Irecv(POSTED, &requests[1]);  // @call by=MPI_Irecv
  MPI_Waitall(2, requests, statuses);
  expect_message(&statuses[1], 1);
  MPI_Recv(POSTED, MPI_STATUS_IGNORE);  // @call

  // A cancelled receive's status has no count to believe.
  MPI_Irecv(POSTED, requests);  // @call
  MPI_Cancel(requests);
  memset(statuses, 0x11, sizeof statuses);
  MPI_Wait(requests, statuses);
  MPI_Finalize();
}
