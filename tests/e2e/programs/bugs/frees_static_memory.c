// error: invalid-free where=static findings=3
#include <time.h>

#include "support.h"

int main(void) {
  static char zeroed[1 << 20];
  free(OPAQUE(&zeroed[1 << 19]));         // @bad-free
  free(OPAQUE((char*)"a default name"));  // @bad-free
  free(gmtime(&(time_t){0}));             // @bad-free
}
