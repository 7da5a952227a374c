// Each thread waits in a call that a stop would interrupt, and the main thread in one that has to time out.
#include <errno.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "leak_support.h"

static sigset_t all_signals;

static void* wait_for_events(void* unused) {
  struct epoll_event event;
  const int set = epoll_create1(0);
  say_ready();
  CHECK(epoll_wait(set, &event, 1, -1) == 1);
  return unused;
}

static void* wait_for_signal(void* unused) {
  const struct timespec timeout = {1000, 0};
  say_ready();
  CHECK(sigtimedwait(&all_signals, NULL, &timeout) == 0);
  return unused;
}

static void* wait_for_data(void* unused) {
  int ends[2];
  const struct timeval timeout = {1000, 0};
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  CHECK(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0);
  say_ready();
  CHECK(recv(ends[0], ends, 1, 0) == 1);
  return unused;
}

static void* keep_allocating(void* unused) {
  say_ready();
  while (OPAQUE(1)) churn(100), usleep(1000);
  return unused;
}

int main(void) {
  sigfillset(&all_signals);
  pthread_sigmask(SIG_BLOCK, &all_signals, NULL);
  start_and_await(wait_for_events, NULL);
  start_and_await(wait_for_signal, NULL);
  start_and_await(wait_for_data, NULL);
  start_and_await(keep_allocating, NULL);
  struct epoll_event event;
  CHECK(epoll_wait(epoll_create1(0), &event, 1, 700) == 0);
  puts("timed out");
}
