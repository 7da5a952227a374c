// error: crash signal=11
// status: 139
#include "gpu_support.h"

int main(void) {
  int* totals;
  OK(cudaMalloc((void**)&totals, 64));
  return *OPAQUE(totals + 1);  // @call
}
