// error: double-free count=1
// error: overflow size=3
// prints: replaced
#include "support.h"

int main(void) {
  void* block = malloc(8);   // @alloc
  free(block);               // @free
  free(block);               // @bad-free
  strcpy(malloc(3), "abc");  // @alloc
  execlp("echo", "echo", "replaced", NULL);
}
