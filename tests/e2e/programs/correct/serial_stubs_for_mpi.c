// Serial builds of MPI programs bring functions with these names, and with handles of their own invention.
// library:
#include "support.h"

// NOLINTBEGIN(readability-identifier-naming)
#ifdef LIBRARY
int MPI_Init(int* argc, char*** argv) { return puts("serial") < 0; }
int MPI_Bcast(void* buffer, int count, int type, int root, int comm) { return printf("%d\n", count) < 0; }
int MPI_Finalize(void) { return puts("done") < 0; }
#else
int MPI_Init(int* argc, char*** argv);
int MPI_Bcast(void* buffer, int count, int type, int root, int comm);
int MPI_Finalize(void);

int main(void) { return MPI_Init(NULL, NULL) + MPI_Bcast(malloc(8), 8, 3, 0, 0) + MPI_Finalize(); }
#endif
// NOLINTEND(readability-identifier-naming)
