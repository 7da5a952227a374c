// One rank of a job, which does what its argument says.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char** arguments) {
  char* block = malloc(32);
  free(block);
  if (strcmp(arguments[1], "frees-twice") == 0) free(block);
  if (strcmp(arguments[1], "crashes") == 0) *(volatile int*)NULL = 1;
  if (strcmp(arguments[1], "is-killed") == 0) raise(SIGKILL);
  return 0;
}
