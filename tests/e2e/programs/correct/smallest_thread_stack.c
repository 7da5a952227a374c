// Half of it is in use when the thread first allocates, and frees another thread's block.
#include <limits.h>

#include "support.h"

static void* work(void* block) {
  char used[6000];
  OPAQUE(memset(used, 1, sizeof used));
  churn(100);
  free(block);
  return NULL;
}

int main(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  CHECK(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
  pthread_t thread;
  CHECK(pthread_create(&thread, &attributes, work, malloc(10)) == 0);
  join_thread(thread);
}
