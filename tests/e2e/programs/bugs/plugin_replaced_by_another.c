// The second plugin is likely to get the first one's addresses, and must not get its blame.
// plugin:
// plugin:
// error: double-free count=1
#include "support.h"

#if LIBRARY == 1
void* entry(void* block) {
  return OPAQUE(malloc(44));  // @alloc in=entry
}
#elif LIBRARY == 2
void* entry(void* block) {
  char padding[200];
  OPAQUE(&padding[0]);
  free(block);  // @free in=entry
  return NULL;
}
#else
NOINLINE static void* call_once(const char* file, void* argument) {
  void* plugin = load_plugin(file, 0);
  void* (*entry)(void*) = dlsym(plugin, "entry");
  void* result = entry(argument);  // @alloc in=call_once @free in=call_once
  dlclose(plugin);
  return result;
}

int main(void) {
  void* block = call_once(PLUGIN_FILE(1), NULL);
  call_once(PLUGIN_FILE(2), block);
  free(block);  // @bad-free
}
#endif
