// A sampling profiler unwinds from its handler, which often lands inside malloc.
#include <execinfo.h>
#include <sys/time.h>

#include "support.h"

static volatile sig_atomic_t samples;

static void take_sample(int number) {
  void* frames[32];
  samples += backtrace(frames, 32) > 2;
}

int main(void) {
  take_sample(0);
  signal(SIGALRM, take_sample);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  while (samples < 300) churn(1000);
}
