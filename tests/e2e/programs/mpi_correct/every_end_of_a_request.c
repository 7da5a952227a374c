// Once a request has ended, in any way, its buffer is the program's again.
// ranks: 2
#include "mpi_support.h"

#define FOUR 4, MPI_INT, peer, 0, WORLD

enum { MANY = 300 };

static int* incoming;
static int* outgoing;
static MPI_Request list[3];

static void begin(void) {
  list[0] = MPI_REQUEST_NULL;
  MPI_Irecv(incoming = ints(4), FOUR, &list[1]);
  MPI_Isend(outgoing = ints(4), FOUR, &list[2]);
}

static void end(void) {
  free(incoming);
  free(outgoing);
}

static void by_waiting_and_testing(MPI_Status* status, MPI_Status* statuses) {
  int which[3];
  int done = 0;
  begin(), MPI_Wait(&list[1], status), MPI_Wait(&list[2], status), end();
  begin(), MPI_Waitall(3, list, statuses), end();
  for (begin(), *which = 0; *which != MPI_UNDEFINED;) MPI_Waitany(3, list, which, status);
  end();
  for (begin(), done = 0; done != MPI_UNDEFINED;) MPI_Waitsome(3, list, &done, which, statuses);
  end();
  for (begin(), done = 0; !done;) MPI_Test(&list[1], &done, status);
  for (done = 0; !done;) MPI_Test(&list[2], &done, status);
  end();
  for (begin(), done = 0; !done;) MPI_Testall(3, list, &done, statuses);
  end();
  for (begin(), done = 0; !done || *which != MPI_UNDEFINED;) MPI_Testany(3, list, which, &done, status);
  end();
  for (begin(), done = 0; done != MPI_UNDEFINED;) MPI_Testsome(3, list, &done, which, statuses);
  end();
}

static void by_other_means(void) {
  begin();
  for (int index = 1; index < 3; ++index) {
    for (int done = 0; !done;) MPI_Request_get_status(list[index], &done, MPI_STATUS_IGNORE);
  }
  end();
  MPI_Waitall(3, list, MPI_STATUSES_IGNORE);

  // The peer's answer shows that the send is over.
  begin(), MPI_Request_free(&list[2]), finish(&list[1]), MPI_Barrier(WORLD), end();

  begin();
  MPI_Request copies[2] = {list[2], MPI_Request_f2c(MPI_Request_c2f(list[1]))};
  MPI_Waitall(2, copies, MPI_STATUSES_IGNORE), end();

  MPI_Irecv(incoming = ints(4), 4, MPI_INT, peer, 99, WORLD, list);
  MPI_Cancel(list), finish(list), free(incoming);

  // A request for no elements uses no block.
  MPI_Isend(outgoing = ints(4), 0, MPI_INT, peer, 0, WORLD, list), free(outgoing);
  MPI_Recv(NULL, 0, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE), finish(list);
}

static void persistent(void) {
  MPI_Recv_init(incoming = ints(4), FOUR, &list[0]);
  MPI_Send_init(outgoing = ints(4), FOUR, &list[1]);
  int which[2];
  int done = 0;
  MPI_Startall(2, list), MPI_Waitall(2, list, MPI_STATUSES_IGNORE);
  for (MPI_Startall(2, list); done != MPI_UNDEFINED;)
    MPI_Testsome(2, list, &done, which, MPI_STATUSES_IGNORE);
  MPI_Startall(2, list), MPI_Waitany(2, list, which, MPI_STATUS_IGNORE);
  MPI_Waitany(2, list, which, MPI_STATUS_IGNORE);
  end();
  MPI_Request_free(&list[0]), MPI_Request_free(&list[1]);

  // These are likely to get the same handles, and the first is never started.
  MPI_Recv_init(incoming = ints(4), FOUR, &list[0]), free(incoming), MPI_Request_free(&list[0]);
  MPI_Recv_init(incoming = ints(4), FOUR, &list[0]);
  MPI_Send_init(outgoing = ints(4), FOUR, &list[1]);
  MPI_Startall(2, list), MPI_Waitall(2, list, MPI_STATUSES_IGNORE), end();
}

// Sends that end at once may all get one handle, which then says nothing about which of them has ended.
static void many_small_sends(int step) {
  static MPI_Request sends[MANY];
  static MPI_Request receives[MANY];
  static int* blocks[MANY];
  incoming = ints(4 * MANY);
  for (int index = 0; index < MANY; ++index) MPI_Irecv(incoming + 4 * index, FOUR, &receives[index]);
  for (int index = 0; index < MANY; ++index) MPI_Isend(blocks[index] = ints(4), FOUR, &sends[index]);
  for (int turn = 0; turn < MANY; ++turn) {
    const int index = (turn * step + 5) % MANY;
    MPI_Request copy = sends[index];
    finish(turn % 2 ? &copy : &sends[index]);
    free(blocks[index]);
  }
  MPI_Waitall(MANY, receives, MPI_STATUSES_IGNORE);
  free(incoming);
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  MPI_Status statuses[3];
  by_waiting_and_testing(statuses, statuses);
  by_waiting_and_testing(MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE);
  by_other_means();
  persistent();
  many_small_sends(1);
  many_small_sends(MANY - 1);
  many_small_sends(7);
  MPI_Finalize();
}
