// The check at exit meets blocks that are being handed out, resized and freed.
#include "support.h"

static pthread_barrier_t busy;

static void* work(void* unused) {
  churn(20000);
  pthread_barrier_wait(&busy);
  for (size_t size = 1;; size = size % 400000 * 3 + 1) {
    free(memset(realloc(memset(malloc(size), 1, size), size + 9), 2, size + 9));
  }
}

int main(void) {
  pthread_barrier_init(&busy, NULL, 5);
  for (int index = 0; index < 4; ++index) start_thread(work, NULL);
  pthread_barrier_wait(&busy);
  churn(20000);
}
