// The refused frees leave the blocks live, so the right ones are no error.
// error: invalid-free where=interior size=12
// error: invalid-free where=interior size=8388608
#include "support.h"

int main(void) {
  char* line = strdup("   indented");  // @alloc
  free(line + strspn(line, " "));      // @bad-free
  free(line);
  char* image = malloc(8 << 20);  // @alloc
  free(image + (5 << 20));        // @bad-free
  free(image);
}
