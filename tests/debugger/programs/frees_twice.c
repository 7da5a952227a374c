// With an argument, it aborts by itself instead.
#include <pthread.h>
#include <stdlib.h>

static void* drop(void* again) {
  free(again);
  return NULL;
}

int main(int count, char** arguments) {
  if (count > 1) abort();
  void* block = malloc(40);
  free(block);
  pthread_t thread;
  pthread_create(&thread, NULL, drop, block);
  pthread_join(thread, NULL);
}
