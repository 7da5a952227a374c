// As ctypes.CDLL("libc.so.6") finds them.
#include "support.h"

int main(void) {
  void* libc = load_plugin("libc.so.6", 0);
  void* (*libc_calloc)(size_t, size_t) = dlsym(libc, "calloc");
  void (*libc_free)(void*) = dlsym(libc, "free");
  size_t (*libc_usable_size)(void*) = dlsym(libc, "malloc_usable_size");
  for (size_t size = 1; size < 300000; size += size / 8 + 1) {
    void* block = malloc(size);
    libc_free(memset(block, 1, libc_usable_size(block)));
    free(realloc(libc_calloc(size, 1), size + 9));
  }
}
