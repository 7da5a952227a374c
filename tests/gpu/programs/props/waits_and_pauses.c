// Makes a known number of calls, with one long wait and one long gap. Its last wait lasts until stdin ends.
#include "gpu_support.h"

static void take_a_while(void) { usleep(120000); }

static void await_end_of_input(void) {
  CHECK(write(STDOUT_FILENO, "waiting\n", 8) == 8);
  while (getchar() != EOF) continue;
}

int main(void) {
  void* block;
  name_thread("solver");
  OK(cudaMalloc(&block, 64));
  for (int step = 0; step < 1000; ++step) OK(launch_empty_kernel());
  stand_in_interrupt_next_call(take_a_while);
  OK(cudaStreamSynchronize(NULL));
  for (int step = 0; step < 30; ++step) OK(cudaMemcpy(block, &step, sizeof step, cudaMemcpyHostToDevice));
  take_a_while();
  OK(cudaMemset(block, 0, 64));
  stand_in_interrupt_next_call(await_end_of_input);
  OK(cudaDeviceSynchronize());
}
