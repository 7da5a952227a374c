// As many threads as the argument says, one after another. Each frees 3 blocks of the one before.
#include <pthread.h>
#include <stdlib.h>

static void* blocks[3];

static void* pass_on(void* unused) {
  for (int index = 0; index < 3; ++index) {
    free(blocks[index]);
    blocks[index] = malloc(16);
  }
  return NULL;
}

int main(int count, char** arguments) {
  for (int left = atoi(arguments[1]); left > 0; --left) {
    pthread_t thread;
    pthread_create(&thread, NULL, pass_on, NULL);
    pthread_join(thread, NULL);
  }
  return 0;
}
