// Prints what a process inherits, apart from its environment.
#include <fcntl.h>
#include <sys/stat.h>

#include "support.h"

int main(int argc, char** argv) {
  churn(1);
  printf("name %s, group %d, umask %o\n", argv[0], getpgrp(), umask(0));
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action = {0};
    sigaction(number, NULL, &action);
    if (action.sa_handler == SIG_IGN) printf("ignores %d\n", number);
    if (sigismember(&blocked, number) == 1) printf("blocks %d\n", number);
  }
  for (int number = 0; number < 100; ++number) {
    if (fcntl(number, F_GETFD) >= 0) printf("has descriptor %d\n", number);
  }
}
