// error: double-free allocator=heap size=60
// plugin: -Wl,-Bsymbolic
#ifdef LIBRARY
#include "bump_malloc.h"

void work(void) {
  char* row = malloc(60);  // @alloc
  free(row);               // @free
  free(row);               // @bad-free
}
#else
#include "support.h"

int main(void) { ((void (*)(void))dlsym(load_plugin(PLUGIN_FILE(1), RTLD_LOCAL), "work"))(); }
#endif
