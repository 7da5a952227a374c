// A vfork child's exec or exit must not pass for its parent's.
// end: exit 0
#include "support.h"

int main(void) {
  void* kept = malloc(10);
  const char* const programs[] = {"/bin/true", "/nonexistent"};
  for (int turn = 0; turn < 6; ++turn) {
    const pid_t child = vfork();
    if (child == 0) {
      signal(SIGSEGV, SIG_IGN);
      execve(programs[turn % 2], (char*[]){"true", NULL}, (char*[]){NULL});
      _exit(0);
    }
    await_success(child);
    churn(1000);
  }
  CHECK(signal(SIGSEGV, SIG_DFL) == SIG_DFL);
  CHECK(system("exit 3") == 3 << 8);
  CHECK(pclose(popen("true", "r")) == 0);
  free(kept);
}
