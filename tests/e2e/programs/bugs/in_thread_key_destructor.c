// The second free comes while the thread is being torn down.
// error: double-free count=1
#include "support.h"

static pthread_key_t key;

static void drop_scratch(void* scratch) {
  free(scratch);  // @bad-free in=drop_scratch on=worker
}

static void* work(void* unused) {
  name_thread("worker");
  void* scratch = malloc(256);  // @alloc on=worker
  pthread_setspecific(key, scratch);
  free(scratch);  // @free on=worker
  return NULL;
}

int main(void) {
  pthread_key_create(&key, drop_scratch);
  in_thread(work, NULL);
}
