// Each block is released all the same, so nothing follows.
// error: mismatched-free findings=7 count=1
#include "support.h"

int main() {
  delete OPAQUE(static_cast<int*>(malloc(sizeof(int))));  // @alloc by=malloc @bad-free by="operator delete"
  delete[] OPAQUE(strdup("text"));                        // @alloc @bad-free by="operator delete[]"
  free(OPAQUE(new int));                                  // @alloc by="operator new" @bad-free by=free
  free(OPAQUE(new int[4]));                               // @alloc by="operator new[]" @bad-free
  delete OPAQUE(new int[4]);                              // @alloc @bad-free
  delete[] OPAQUE(new int);                               // @alloc @bad-free
  free(realloc(OPAQUE(new char[4]), 400));                // @alloc @bad-free by=realloc
}
