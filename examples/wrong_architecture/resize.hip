// Resizes a vector on the device, in the way of thrust::device_vector.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <stdexcept>
#include <string>

template <typename Value>
__global__ void fill(Value* values, size_t count, Value value) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) values[index] = value;
}

template <typename Value>
class DeviceVector {
 public:
  DeviceVector() = default;
  DeviceVector(const DeviceVector&) = delete;
  ~DeviceVector() { (void)hipFree(values_); }

  // Drops what it held.
  void resize(size_t count) {
    Value* fresh = nullptr;
    if (hipMalloc(&fresh, count * sizeof(Value)) != hipSuccess) throw std::bad_alloc();
    fill<<<(count + 255) / 256, 256>>>(fresh, count, Value{});
    if (hipGetLastError() != hipSuccess) {
      (void)hipFree(fresh);
      throw std::runtime_error("resize to " + std::to_string(count * sizeof(Value)) + " bytes failed");
    }
    (void)hipFree(values_);
    values_ = fresh;
  }

 private:
  Value* values_ = nullptr;
};

int main() {
  DeviceVector<double> pressure;
  pressure.resize(500000);
  std::puts("resized");
}
