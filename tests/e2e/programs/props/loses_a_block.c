// Loses one block of 48 bytes. The arguments say what else it does first.
#include <errno.h>
#include <sys/prctl.h>

#include "leak_support.h"
#include "seccomp_support.h"

static uintptr_t disguised;
static void* volatile found;

static void* hold(void* unused) {
  void* volatile mine = malloc(33);
  while (mine) stay_ready();
  return unused;
}

static void lose(void) { disguised = disguise(malloc(48)); }

static void* exit_after(void* first_thread) {
  join_thread(*(pthread_t*)first_thread);
  exit(0);
}

int main(int argc, char** argv) {
  static pthread_t self;
  self = pthread_self();
  run_deep(lose);
  for (int index = 1; index < argc; ++index) {
    const char* step = argv[index];
    if (strcmp(step, "thread") == 0) start_and_await(hold, NULL);
    if (strcmp(step, "refuse") == 0) filter_call(SYS_ptrace, SECCOMP_RET_ERRNO | EPERM);
    if (strcmp(step, "kill") == 0) filter_call(SYS_ptrace, SECCOMP_RET_KILL_PROCESS);
    if (strcmp(step, "change-user") == 0) CHECK(setgid(65534) == 0 && setuid(65534) == 0);
    if (strcmp(step, "allow-tracing") == 0) CHECK(prctl(PR_SET_DUMPABLE, 1) == 0);
    if (strcmp(step, "terminate") == 0) raise(SIGTERM);
    if (strcmp(step, "end-first-thread") == 0) start_thread(exit_after, &self), pthread_exit(NULL);
    if (strcmp(step, "find") == 0) found = (void*)~disguised;
    if (strcmp(step, "wait") == 0) {
      CHECK(write(1, "waiting\n", 8) == 8);
      while (access(argv[index + 1], F_OK) != 0) churn(1), usleep(1000);
    }
  }
}
