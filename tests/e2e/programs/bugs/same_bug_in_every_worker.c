// One bug is one finding, whatever the block's size and however many processes and threads meet it.
// error: double-free count=6000
#include "support.h"

static void* serve(void* unused) {
  for (int request = 0; request < 1000; ++request) {
    void* reply = malloc(1 + request);  // @alloc
    free(reply);                        // @free
    free(reply);                        // @bad-free
  }
  return NULL;
}

int main(void) {
  for (int worker = 0; worker < OPAQUE(3); ++worker) {
    const pid_t child = fork();
    if (child == 0) {
      in_thread(serve, NULL);
      in_thread(serve, NULL);
      exit(0);
    }
    await_success(child);
  }
}
