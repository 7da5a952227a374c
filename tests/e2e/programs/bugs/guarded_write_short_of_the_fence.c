// malloc's alignment leaves a few bytes before the protected page. They are guard bytes.
// error: overflow count=1
// options: --guard size=10
// each: freed kept
#include "support.h"

int main(int argc, char** argv) {
  char* word = OPAQUE(malloc(10));  // @alloc
  CHECK(argc == 2 && (uintptr_t)word % 16 == 0);
  strcpy(word, "ten bytes!");
  if (strcmp(argv[1], "freed") == 0) free(word);
}
