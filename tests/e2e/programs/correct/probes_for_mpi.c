// A library that works with or without MPI must not find one in whofreed.
#include "support.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern int MPI_Init(int*, char***) __attribute__((weak));

int main(void) {
  CHECK(!OPAQUE(&MPI_Init));
  const char* names[] = {"MPI_Initialized", "PMPI_Init", "MPI_Send", "MPI_Alloc_mem", "mpi_init_"};
  for (size_t index = 0; index < sizeof names / sizeof *names; ++index)
    CHECK(!dlsym(RTLD_DEFAULT, names[index]));
  churn(1);
}
