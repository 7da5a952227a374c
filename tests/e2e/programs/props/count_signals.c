// Counts the signal that it is given, until SIGRTMAX, which is delivered after every other.
// Makes the file `ready` with its parent's pid, and `received` at the first signal.
#include "support.h"

static void announce(const char* name) {
  FILE* file = fopen("announcement", "w");
  fprintf(file, "%d\n", getppid());
  fclose(file);
  rename("announcement", name);
}

int main(int argc, char** argv) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, atoi(argv[1]));
  sigaddset(&awaited, SIGRTMAX);
  sigprocmask(SIG_BLOCK, &awaited, NULL);
  alarm(60);
  announce("ready");
  int count = 0;
  while (sigwaitinfo(&awaited, NULL) != SIGRTMAX) {
    ++count;
    announce("received");
  }
  printf("got %d\n", count);
}
