// The loop goes on for two more pages, and so does the program. The allocating function leaves no frame.
// error: overflow count=1 size=96
// options: --guard function=new_samples
// prints: went on
// flags: -foptimize-sibling-calls
#include "support.h"

static NOINLINE double* new_samples(size_t count) {
  return malloc(count * sizeof(double));  // @alloc
}

static void* fill(void* samples) {
  name_thread("filler");
  for (int index = 0; index < 1000; ++index) ((volatile double*)samples)[index] = index;  // @call on=filler
  return NULL;
}

int main(void) {
  double* samples = OPAQUE(new_samples(OPAQUE(12)));  // @alloc
  in_thread(fill, samples);
  free(samples);
  puts("went on");
}
