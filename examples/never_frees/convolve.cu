// Convolves an image once, and leaves its memory to the reset.
#include <cstdio>
#include <cstdlib>

constexpr int kSide = 512;
constexpr int kPixels = kSide * kSide;
constexpr int kTaps = 9;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

__global__ void convolve(const float* image, const float* filter, float* result) {
  const int row = blockIdx.x + 1;
  const int column = threadIdx.x + 1;
  float sum = 0;
  for (int tap = 0; tap < kTaps; ++tap)
    sum += filter[tap] * image[(row + tap / 3 - 1) * kSide + column + tap % 3 - 1];
  result[row * kSide + column] = sum;
}

int main() {
  const float blur[kTaps] = {0.0625F, 0.125F, 0.0625F, 0.125F, 0.25F, 0.125F, 0.0625F, 0.125F, 0.0625F};
  float *staging, *image, *filter, *result;
  check(cudaMallocHost(&staging, kPixels * sizeof(float)));
  check(cudaMalloc(&image, kPixels * sizeof(float)));
  check(cudaMalloc(&filter, sizeof blur));
  check(cudaMalloc(&result, kPixels * sizeof(float)));

  for (int pixel = 0; pixel < kPixels; ++pixel) staging[pixel] = pixel % 7;
  check(cudaMemcpy(image, staging, kPixels * sizeof(float), cudaMemcpyHostToDevice));
  check(cudaMemcpy(filter, blur, sizeof blur, cudaMemcpyHostToDevice));
  convolve<<<kSide - 2, kSide - 2>>>(image, filter, result);
  check(cudaGetLastError());
  check(cudaMemcpy(staging, result, kPixels * sizeof(float), cudaMemcpyDeviceToHost));
  std::printf("first pixel: %g\n", staging[kSide + 1]);

  // The frees were left for later.
  check(cudaDeviceReset());
}
