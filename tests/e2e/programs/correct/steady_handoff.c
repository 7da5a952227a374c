// note: cross-thread-free count=5000
#include "support.h"

static int queue[2];

static void* consume(void* unused) {
  name_thread("consumer");
  for (void* item; read(queue[0], &item, sizeof item) > 0;) {
    free(item);  // @free on=consumer
  }
  return NULL;
}

int main(void) {
  name_thread("producer");
  CHECK(pipe(queue) == 0);
  const pthread_t consumer = start_thread(consume, NULL);
  for (int turn = 0; turn < 5000; ++turn) {
    void* item = malloc(1 + turn % 100);  // @alloc on=producer
    CHECK(write(queue[1], &item, sizeof item) > 0);
  }
  close(queue[1]);
  join_thread(consumer);
}
