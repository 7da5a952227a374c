// error: invalid-free where=stack findings=3
#include "support.h"

static void* consume(void* argument) {
  name_thread("consumer");
  free(argument);  // @bad-free on=consumer
  char own[32];
  free(OPAQUE(&own[0]));  // @bad-free on=consumer
  return NULL;
}

int main(void) {
  char small[64];
  OPAQUE(realloc(OPAQUE(&small[0]), 128));  // @bad-free by=realloc
  in_thread(consume, small);
}
