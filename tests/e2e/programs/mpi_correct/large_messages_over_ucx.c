// UCX patches the memory functions itself, to know when a buffer that it has registered goes away.
// ranks: 2
// environment: OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
#include "mpi_support.h"

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  for (int count = 1; count < 4000000; count *= 5) {
    int* outgoing = ints(count);
    int* incoming = ints(count);
    outgoing[count - 1] = count + rank;
    MPI_Request requests[2];
    MPI_Irecv(incoming, count, MPI_INT, peer, 0, WORLD, &requests[0]);
    MPI_Isend(outgoing, count, MPI_INT, peer, 0, WORLD, &requests[1]);
    OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    CHECK(incoming[count - 1] == count + peer);
    free(outgoing);
    free(incoming);
  }
  MPI_Finalize();
}
