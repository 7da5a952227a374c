#include <mpi.h>
#include <signal.h>

char* window;

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Alloc_mem(300, MPI_INFO_NULL, &window);
  raise(SIGTRAP);
}
