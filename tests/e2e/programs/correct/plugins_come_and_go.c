// One thread is in the loader while another unwinds, and the plugin has thread-local storage.
// plugin:
#include "support.h"

#ifdef LIBRARY
static __thread char scratch[5000];

__attribute__((constructor)) static void start_up(void) { churn(10); }

void* make(void) { return strdup(scratch); }
#else
static void* reload(void* unused) {
  for (int turn = 0; turn < 200; ++turn) {
    void* plugin = load_plugin(PLUGIN_FILE(1), 0);
    void* block = ((void* (*)(void))dlsym(plugin, "make"))();
    dlclose(plugin);
    free(block);
  }
  return NULL;
}

int main(void) {
  CHECK(dlerror() == NULL);
  const pthread_t other = start_thread(reload, NULL);
  reload(NULL);
  join_thread(other);
}
#endif
