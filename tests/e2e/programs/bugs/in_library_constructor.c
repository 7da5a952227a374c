// A linked library's constructor runs before that of a preloaded one.
// library:
// error: double-free count=1
#include "support.h"

#ifdef LIBRARY
__attribute__((constructor)) static void read_settings(void) {
  void* settings = malloc(30);  // @alloc in=read_settings
  free(settings);               // @free
  free(settings);               // @bad-free
}
#else
int main(void) {}
#endif
