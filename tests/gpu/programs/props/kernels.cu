// Built for architectures that the stand-in device cannot run.
#include <cstdio>

template <typename Value>
__global__ void fill(Value* values, Value value) {
  values[threadIdx.x] = value;
}

int main() {
  float* values = nullptr;
  std::printf("%d\n", cudaMalloc(&values, 32 * sizeof(float)));
  fill<<<1, 32>>>(values, 1.0F);
  std::printf("%d\n", cudaGetLastError());
  std::printf("%d\n", cudaFree(values));
}
