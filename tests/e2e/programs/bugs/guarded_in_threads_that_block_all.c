// glibc starts a timer's thread with every signal blocked, and a program may ask the same for its own.
// each: timer attribute
// error: write-after-free
// options: --guard size=48
#include <semaphore.h>
#include <time.h>

#include "support.h"

static volatile char* stale;
static sem_t done;

static void* write_late(void* unused) {
  *stale = 1;  // @call
  sem_post(&done);
  return unused;
}

static void on_timer(union sigval value) { write_late(value.sival_ptr); }

static void start_timer(void) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_timer};
  timer_t timer = NULL;
  CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0);
}

static void start_with_all_blocked(void) {
  sigset_t all;
  sigfillset(&all);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  CHECK(pthread_attr_setsigmask_np(&attributes, &all) == 0);
  pthread_t thread = 0;
  CHECK(pthread_create(&thread, &attributes, write_late, NULL) == 0);
}

int main(int argc, char** argv) {
  CHECK(argc == 2 && sem_init(&done, 0, 0) == 0);
  free((void*)(stale = malloc(48)));
  strcmp(argv[1], "timer") == 0 ? start_timer() : start_with_all_blocked();
  while (sem_wait(&done) != 0) continue;
}
