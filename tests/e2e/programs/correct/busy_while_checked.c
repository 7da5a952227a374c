// Blocks come, go, move and are unmapped under the checker's eyes, and children come and go beside it.
// options: --check-every 1ms
// each: alone threads
#include <errno.h>

#include "support.h"

static void* work(void* unused) {
  for (int round = 0; round < 60; ++round) {
    churn(8000);
    char* text = NULL;
    for (size_t size = 1; size < 3000; size += 13) text = memset(realloc(text, size), 'a', size);
    free(text);
    free(memset(malloc(20 << 20), 1, 4096));
  }
  return unused;
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  const pid_t child = fork();
  if (child == 0) {
    churn(20000);
    execlp("true", "true", NULL);
  }
  if (strcmp(argv[1], "threads") == 0) {
    const pthread_t other = start_thread(work, NULL);
    work(NULL);
    join_thread(other);
  } else {
    work(NULL);
  }
  CHECK(wait(NULL) == child && wait(NULL) == -1 && errno == ECHILD);
}
