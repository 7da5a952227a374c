// Allocation is no cancellation point, and destructors run when one comes.
#include "support.h"

static bool reached_end;
static bool destroyed;

struct Guard {
  ~Guard() { destroyed = true; }
};

static void* work(void* block) {
  const Guard guard;
  pthread_cancel(pthread_self());
  churn(10000);
  free(block);
  reached_end = true;
  pause();
  return nullptr;
}

int main() { CHECK(in_thread(work, malloc(10)) == PTHREAD_CANCELED && reached_end && destroyed); }
