// error: double-free count=1
#include "support.h"

static void set_up(void) {
  void* block = malloc(8);  // @alloc in=set_up
  free(block);              // @free
  free(block);              // @bad-free
}

__attribute__((section(".preinit_array"), used)) static void (*run_first)(void) = set_up;

int main(void) {}
