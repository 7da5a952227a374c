// A service with one thread that counts every signal, and takes a command a line. It answers each with what
// it has noticed so far. Its argument says how it waits: in read, in epoll_wait, asleep, allocating or
// computing.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/epoll.h>

#include "support.h"

static volatile sig_atomic_t signals;
static int interruptions;
static void* volatile kept[4096];
static int kept_count;

static void count_signal(int number) { signals += number != 0; }

static int count_threads(void) {
  DIR* tasks = opendir("/proc/self/task");
  int count = -2;
  while (readdir(tasks)) ++count;
  closedir(tasks);
  return count;
}

static char next_letter(const char* manner) {
  const int events = epoll_create1(0);
  struct epoll_event event = {.events = EPOLLIN};
  epoll_ctl(events, EPOLL_CTL_ADD, 0, &event);
  fcntl(0, F_SETFL, strcmp(manner, "read") == 0 ? 0 : O_NONBLOCK);
  char letter = 0;
  for (ssize_t got = 0; (got = read(0, &letter, 1)) != 1;) {
    if (got == 0) exit(0);
    interruptions += errno == EINTR;
    if (strcmp(manner, "epoll") == 0) interruptions += epoll_wait(events, &event, 1, -1) < 0;
    if (strcmp(manner, "sleep") == 0) interruptions += usleep(20000) != 0;
    if (strcmp(manner, "allocate") == 0) churn(100);
    if (strcmp(manner, "compute") == 0) {
      double sum = 0;
      for (int step = 0; step < 5000000; ++step) sum += OPAQUE(step);
      CHECK(sum == 12499997500000.0);
    }
  }
  close(events);
  return letter;
}

static NOINLINE void cache_entry(void) { kept[kept_count++] = malloc(1000); }

int main(int argc, char** argv) {
  CHECK(argc == 2);
  const struct sigaction action = {.sa_handler = count_signal};
  for (int number = 1; number < NSIG; ++number) {
    if (number != SIGTERM) sigaction(number, &action, NULL);
  }
  for (;;) {
    const char command = next_letter(argv[1]);
    if (command == '\n') continue;
    if (command == 'g') {
      for (int entry = 0; entry < 100; ++entry) cache_entry();
    }
    if (command == 'o') ((volatile char*)(kept[kept_count++] = malloc(24)))[24] = 1;
    if (command == 'w') {
      volatile char* stale = malloc(200);
      free((void*)stale);
      stale[100] ^= 1;
    }
    const int children = waitpid(-1, NULL, WNOHANG) == 0;
    printf("%d signals, %d interruptions, %d threads, %d children\n", signals, interruptions, count_threads(),
           children);
    fflush(stdout);
  }
}
