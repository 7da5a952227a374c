// The C library starts these by itself.
#include <semaphore.h>
#include <threads.h>
#include <time.h>

#include "support.h"

static sem_t fired;

static int work(void* block) {
  free(block);
  churn(100);
  return 0;
}

static void on_timer(union sigval value) {
  work(value.sival_ptr);
  sem_post(&fired);
}

int main(void) {
  thrd_t thread;
  CHECK(thrd_create(&thread, work, malloc(10)) == thrd_success && thrd_join(thread, NULL) == thrd_success);
  sem_init(&fired, 0, 0);
  struct sigevent event = {
      .sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_timer, .sigev_value.sival_ptr = malloc(10)};
  timer_t timer;
  CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
  sem_wait(&fired);
}
