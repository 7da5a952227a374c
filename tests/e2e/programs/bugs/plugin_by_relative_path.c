// The plugin's name means nothing once the program has changed folder.
// plugin:
// error: double-free count=1
#include <libgen.h>

#include "support.h"

#ifdef LIBRARY
void fumble(void) {
  void* block = malloc(12);  // @alloc in=fumble
  free(block);               // @free
  free(block);               // @bad-free
}
#else
int main(void) {
  CHECK(chdir(dirname(realpath("/proc/self/exe", NULL))) == 0);
  void (*fumble)(void) = dlsym(load_plugin("./" PLUGIN_FILE(1), 0), "fumble");
  CHECK(chdir("/") == 0);
  fumble();
}
#endif
