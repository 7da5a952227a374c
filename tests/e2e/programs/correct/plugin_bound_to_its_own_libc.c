// RTLD_DEEPBIND makes the plugin's calls bypass whatever is preloaded.
// plugin:
#include "support.h"

#ifdef LIBRARY
char* extend(char* text, char* rubbish) {
  free(rubbish);
  return strcat(realloc(text, 300), " world");
}
#else
int main(void) {
  char* (*extend)(char*, char*) = dlsym(load_plugin(PLUGIN_FILE(1), RTLD_DEEPBIND), "extend");
  for (int turn = 0; turn < 5000; ++turn) {
    char* text = extend(strdup("hello"), malloc(turn * 20));
    CHECK(strcmp(text, "hello world") == 0);
    free(text);
  }
}
#endif
