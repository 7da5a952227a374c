// Relaxes a small grid in very many tiny steps. usage: relax [STEPS]
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>

constexpr int kCells = 256;
constexpr long kStepsPerCheck = 100000;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

__global__ void relax(const float* before, float* after) {
  const int cell = threadIdx.x;
  after[cell] = cell == 0 ? 1 : (before[cell - 1] + before[(cell + 1) % kCells]) / 2;
}

int main(int count, char** arguments) {
  const long steps = count > 1 ? std::atol(arguments[1]) : 13500000;
  float *before, *after;
  float cells[kCells];
  check(cudaMalloc(&before, sizeof cells));
  check(cudaMalloc(&after, sizeof cells));
  check(cudaMemset(before, 0, sizeof cells));

  const auto start = std::chrono::steady_clock::now();
  for (long step = 1; step <= steps; ++step) {
    relax<<<1, kCells>>>(before, after);
    std::swap(before, after);
    if (step % kStepsPerCheck == 0) check(cudaMemcpy(cells, before, sizeof cells, cudaMemcpyDeviceToHost));
  }
  check(cudaDeviceSynchronize());
  check(cudaGetLastError());
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  std::printf("%ld steps, %.0f ns each\n", steps, time.count() / steps);

  check(cudaFree(before));
  check(cudaFree(after));
}
