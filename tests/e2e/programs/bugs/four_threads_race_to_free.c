// Of four simultaneous frees exactly one is good.
// error: double-free count=900
#include "support.h"

enum { kThreads = 4, kRounds = 300 };
static pthread_barrier_t barrier;
static void* shared;

static void* race(void* unused) {
  for (int round = 0; round < kRounds; ++round) {
    if (pthread_barrier_wait(&barrier) != 0) shared = malloc(32);  // @alloc
    pthread_barrier_wait(&barrier);
    free(shared);  // @free @bad-free
  }
  return NULL;
}

int main(void) {
  pthread_t threads[kThreads];
  pthread_barrier_init(&barrier, NULL, kThreads);
  for (int index = 0; index < kThreads; ++index) threads[index] = start_thread(race, NULL);
  for (int index = 0; index < kThreads; ++index) join_thread(threads[index]);
}
