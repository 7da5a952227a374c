// The loader and the C library allocate from it too, some of it before any constructor.
// says: whofreed: no errors
// seen: own-malloc
#include "bump_malloc.h"

static void* work(void* text) {
  free(text);
  churn(100);
  return strdup("reply");
}

int main(void) {
  free(in_thread(work, strdup("request")));
  fclose(fopen("/dev/null", "r"));
  dlclose(load_plugin("libm.so.6", RTLD_LOCAL));
  free(realloc(calloc(3, 5), 50));
  puts("done");
}
