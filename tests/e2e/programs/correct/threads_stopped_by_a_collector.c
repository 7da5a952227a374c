// A collector stops every thread with a signal, wherever it is, and waits until each has answered.
#include <semaphore.h>

#include "support.h"

enum { WORKERS = 3 };

static sem_t stopped;
static volatile int collections;
static volatile int is_over;

static void stop(int number) {
  (void)number;
  const int current = collections;
  sem_post(&stopped);
  while (collections == current) usleep(20);
}

static void* work(void* unused) {
  while (!is_over) {
    name_thread("worker");
    dlclose(load_plugin("libm.so.6", 0));
  }
  return unused;
}

int main(void) {
  pthread_t workers[WORKERS];
  sem_init(&stopped, 0, 0);
  signal(SIGUSR1, stop);
  for (int index = 0; index < WORKERS; ++index) workers[index] = start_thread(work, NULL);
  for (; collections < 300; ++collections) {
    for (int index = 0; index < WORKERS; ++index) pthread_kill(workers[index], SIGUSR1);
    for (int index = 0; index < WORKERS; ++index) sem_wait(&stopped);
  }
  is_over = 1;
  for (int index = 0; index < WORKERS; ++index) join_thread(workers[index]);
}
