// dlmopen loads a second C library, with a heap of its own.
// plugin:
#include "support.h"

#ifdef LIBRARY
void work(void (*call_back)(int)) {
  churn(1000);
  call_back(1000);
}
#else
int main(void) {
  void* plugin = dlmopen(LM_ID_NEWLM, PLUGIN_FILE(1), RTLD_NOW);
  CHECK(plugin);
  ((void (*)(void (*)(int)))dlsym(plugin, "work"))(churn);
  dlclose(plugin);
}
#endif
