// Leaves blocks of many kinds in its globals, and traps.
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "whofreed.h"

enum { Sizes = 12 };

char* sized[Sizes];  // of 0, 1, 7, 49 and so on bytes, which reaches most tiers of the ledger
char *handed_over, *chunk, *slot, *tiny, *from_plugin, *deep;
struct Pair {
  long first, second;
} * pair;

static inline __attribute__((always_inline)) void* make(size_t size) { return malloc(size); }

static void* work(void* unused) {
  pthread_setname_np(pthread_self(), "work\033[2Jer");
  free(handed_over);
  return unused;
}

static void descend(int levels) {
  if (levels == 0) deep = malloc(5);
  if (levels > 0) descend(levels - 1);
}

int main(int count, char** arguments) {
  size_t size = 1;
  sized[0] = malloc(0);
  for (int index = 1; index < Sizes; ++index, size *= 7) sized[index] = malloc(size);
  pair = calloc(1, sizeof *pair);
  descend(15);

  handed_over = make(100);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_join(worker, NULL);

  chunk = malloc(4096);
  whofreed_alloc("slots", chunk, slot = chunk + 256, 48);
  whofreed_free("slots", chunk, slot);
  whofreed_alloc("slots", chunk, slot, 64);
  whofreed_alloc("slots", chunk, tiny = chunk + 1001, 3);

  void* plugin = count > 1 ? dlopen(arguments[1], RTLD_NOW) : NULL;
  if (plugin != NULL) {
    from_plugin = ((char* (*)(void))dlsym(plugin, "from_here"))();
    if (count > 2) dlclose(plugin);
  }
  raise(SIGTRAP);
}
