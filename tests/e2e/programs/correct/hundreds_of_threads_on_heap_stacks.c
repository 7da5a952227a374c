#include "support.h"

enum { kThreads = 300, kStackSize = 64 << 10 };
static pthread_barrier_t all_started;
static void* blocks[kThreads];

static void* work(void* slot) {
  *(void**)slot = malloc(10);
  pthread_barrier_wait(&all_started);
  free(blocks[((void**)slot - blocks + 1) % kThreads]);
  churn(200);
  return NULL;
}

int main(void) {
  pthread_t threads[kThreads];
  void* stacks[kThreads];
  pthread_barrier_init(&all_started, NULL, kThreads);
  for (int index = 0; index < kThreads; ++index) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stacks[index] = valloc(kStackSize), kStackSize);
    CHECK(pthread_create(&threads[index], &attributes, work, &blocks[index]) == 0);
  }
  for (int index = 0; index < kThreads; ++index) {
    join_thread(threads[index]);
    free(stacks[index]);
  }
}
