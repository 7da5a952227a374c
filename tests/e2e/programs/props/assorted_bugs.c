// Each argument names a mistake to make.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static void* volatile block;
static char table[64];

static void free_twice(void) {
  block = malloc(24);
  free(block);
  free(block);  // the second free
}

static void free_two_more_twice(void) {
  block = malloc(8);
  free(block);
  free(block);
  block = malloc(16);
  free(block);
  free(block);
}

static void free_static(void) {
  block = table;
  free(block);
}

// Several, since a stale register may still point to the last.
static void lose_blocks(void) {
  for (volatile int count = 0; count < 10; ++count) block = malloc(48);
}

__attribute__((noinline)) static void read_freed(void) {
  block = malloc(40);
  free(block);
  table[0] = *(volatile char*)block;
}

static void* take(void* unused) {
  prctl(PR_SET_NAME, "taker");
  free(block);
  return unused;
}

static void hand_off(void) {
  pthread_t thread;
  block = malloc(32);
  pthread_create(&thread, NULL, take, NULL);
  pthread_join(thread, NULL);
}

int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    if (strcmp(argv[index], "twice") == 0) free_twice();
    if (strcmp(argv[index], "twice-more") == 0) free_two_more_twice();
    if (strcmp(argv[index], "invalid") == 0) free_static();
    if (strcmp(argv[index], "leak") == 0) lose_blocks();
    if (strcmp(argv[index], "hand-off") == 0) hand_off();
    if (strcmp(argv[index], "read-freed") == 0) read_freed();
    block = NULL;
  }
}
