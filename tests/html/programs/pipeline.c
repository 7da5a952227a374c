// Threads that take turns, so that every count is known. The reader's frames go to two decoders at one site,
// 30 and 12 of them. The second frees one twice, the first overruns a block, and main frees a slot twice.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <whofreed.h>

enum { Frames = 42, FirstShare = 30 };

static char* frames[Frames];

static void* read_frames(void* name) {
  pthread_setname_np(pthread_self(), name);
  for (int index = 0; index < Frames; ++index) frames[index] = malloc(4096);
  for (int index = 0; index < 5; ++index) free(malloc(8));
  return NULL;
}

static void drop_frame(int index) { free(frames[index]); }

static int compare_and_drop(const void* left, const void* right) {
  free(frames[Frames - 1]);
  return 0;
}

static void label_frame(void) {
  char* label = malloc(5);
  strcpy(label, "frame");
  free(label);
}

static void* decode_frames(void* name) {
  pthread_setname_np(pthread_self(), name);
  const int is_first = strcmp(name, "decoder-a") == 0;
  for (int index = is_first ? 0 : FirstShare; index < (is_first ? FirstShare : Frames); ++index)
    drop_frame(index);
  int order[2] = {1, 0};
  is_first ? label_frame() : qsort(order, 2, sizeof order[0], compare_and_drop);
  return NULL;
}

static void run(void* (*work)(void*), char* name) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, name);
  pthread_join(thread, NULL);
}

int main(void) {
  static char slot[64];
  run(read_frames, "reader");
  run(decode_frames, "decoder-a");
  run(decode_frames, "decoder-b");
  whofreed_alloc("slots", NULL, slot, sizeof slot);
  whofreed_free("slots", NULL, slot);
  whofreed_free("slots", NULL, slot);
  return 0;
}
