// end: exit 0
#include "support.h"

static pthread_t main_thread;

static void* outlive(void* block) {
  join_thread(main_thread);
  free(block);
  churn(10000);
  return NULL;
}

int main(void) {
  main_thread = pthread_self();
  start_thread(outlive, malloc(10));
  pthread_exit(NULL);
}
