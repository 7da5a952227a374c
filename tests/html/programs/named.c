// A double free between threads, in a pool. The arguments name the thread and the pool.
#include <pthread.h>
#include <stdlib.h>
#include <whofreed.h>

static char** names;
static char slot[8];

void* to_be_renamed(void* unused) {
  pthread_setname_np(pthread_self(), names[1]);
  whofreed_free(names[2], NULL, slot);  // TO BE REPLACED
  whofreed_free(names[2], NULL, slot);  // TO BE REPLACED
  return NULL;
}

int main(int count, char** arguments) {
  pthread_t thread;
  names = arguments;
  whofreed_alloc(names[2], NULL, slot, sizeof slot);
  pthread_create(&thread, NULL, to_be_renamed, NULL);
  return pthread_join(thread, NULL);
}
