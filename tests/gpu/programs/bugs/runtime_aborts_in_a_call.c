// error: crash call_state=running signal=6
// status: 134
#include "gpu_support.h"

int main(void) {
  void* block;
  OK(cudaMalloc(&block, 64));
  stand_in_interrupt_next_call(abort);
  launch_empty_kernel();  // @call
}
