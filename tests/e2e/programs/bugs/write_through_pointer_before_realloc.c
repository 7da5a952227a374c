// error: write-after-free count=1 size=32
#include "support.h"

int main(void) {
  char* text = calloc(1, 32);  // @alloc
  char* cursor = text + 10;
  text = realloc(text, 4000);  // @free by=realloc
  *OPAQUE(cursor) = 'x';
  free(text);
}
