// The threads are stopped anywhere: in malloc, in realloc, while they start and end. Only the real leak
// shows.
// options: --leaks
// warning: leak count=20 size=48
#include "leak_support.h"

static void* grow_and_shrink(void* unused) {
  void** table = calloc(64, sizeof *table);
  for (int index = 0; index < 64; ++index) table[index] = malloc(24);
  say_ready();
  for (size_t round = 0; table != NULL; ++round) table = OPAQUE(realloc(table, 512 + round * 7919 % 300000));
  return unused;
}

static void* free_it(void* block) { return free(block), NULL; }

static void* start_threads(void* unused) {
  say_ready();
  while (OPAQUE(1)) {
    in_thread(free_it, malloc(32));
    churn(20);
  }
  return unused;
}

static void lose(void) {
  for (int index = 0; index < OPAQUE(20); ++index) (void)OPAQUE(malloc(48));  // @alloc
}

int main(void) {
  run_deep(lose);
  for (int index = 0; index < 3; ++index) {
    start_and_await(grow_and_shrink, NULL);
    start_and_await(start_threads, NULL);
  }
  usleep(20000);
}
