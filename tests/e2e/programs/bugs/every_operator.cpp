// Each form of new and of delete is watched, and rightly paired forms are no mismatch.
// error: double-free findings=12 count=1 size=128
#include <new>

#include "support.h"

#define TWICE(allocate, release, ...)      \
  {                                        \
    void* block = OPAQUE(allocate);        \
    release(OPAQUE(block), ##__VA_ARGS__); \
    release(OPAQUE(block), ##__VA_ARGS__); \
  }

int main() {
  using std::nothrow;
  constexpr size_t kSize = 128;
  constexpr std::align_val_t kWide{64};
  TWICE(operator new(kSize), operator delete)                                      // @alloc @free @bad-free
  TWICE(operator new(kSize), operator delete, kSize)                               // @alloc @free @bad-free
  TWICE(operator new(kSize, nothrow), operator delete, nothrow)                    // @alloc @free @bad-free
  TWICE(operator new(kSize, kWide), operator delete, kWide)                        // @alloc @free @bad-free
  TWICE(operator new(kSize, kWide), operator delete, kSize, kWide)                 // @alloc @free @bad-free
  TWICE(operator new(kSize, kWide, nothrow), operator delete, kWide, nothrow)      // @alloc @free @bad-free
  TWICE(operator new[](kSize), operator delete[])                                  // @alloc @free @bad-free
  TWICE(operator new[](kSize), operator delete[], kSize)                           // @alloc @free @bad-free
  TWICE(operator new[](kSize, nothrow), operator delete[], nothrow)                // @alloc @free @bad-free
  TWICE(operator new[](kSize, kWide), operator delete[], kWide)                    // @alloc @free @bad-free
  TWICE(operator new[](kSize, kWide), operator delete[], kSize, kWide)             // @alloc @free @bad-free
  TWICE(operator new[](kSize, kWide, nothrow), operator delete[], kWide, nothrow)  // @alloc @free @bad-free
}
