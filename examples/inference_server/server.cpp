// An inference server with one cloned predictor for each thread. README.md tells what goes wrong.
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "buddy_allocator.h"

namespace {

constexpr size_t kWorkers = 4;
constexpr std::chrono::microseconds kComputeTime{100};

paddle::memory::detail::BuddyAllocator pool;

class Tensor {
 public:
  ~Tensor() { pool.Free(data_); }

  float* resize(size_t length) {
    const std::lock_guard lock(mutex_);
    if (length != length_) {
      pool.Free(data_);
      data_ = static_cast<float*>(pool.Alloc(length * sizeof(float)));
      length_ = length;
    }
    return data_;
  }

 private:
  std::mutex mutex_;
  float* data_ = nullptr;
  size_t length_ = 0;
};

class Predictor {
 public:
  // The bug: a clone should get a scratch tensor of its own.
  [[nodiscard]] Predictor clone() const { return *this; }

  float run(size_t tokens) {
    Tensor output;
    float* score = output.resize(1);
    float* hidden = scratch_->resize(tokens * 16);
    std::this_thread::sleep_for(kComputeTime);
    std::fill_n(hidden, tokens * 16, 0.5F);
    return *score = hidden[0];
  }

 private:
  std::shared_ptr<Tensor> scratch_ = std::make_shared<Tensor>();
};

void serve(Predictor predictor, size_t worker, size_t requests, bool is_serial) {
  static std::atomic<size_t> served;
  pthread_setname_np(pthread_self(), ("worker-" + std::to_string(worker)).c_str());
  for (size_t request = 0; request < requests; ++request) {
    while (is_serial && served % kWorkers != worker) std::this_thread::sleep_for(kComputeTime);
    predictor.run(1 + worker + kWorkers * ((request * 7 + worker * 11) % 23));
    ++served;
  }
}

}  // namespace

int main(int count, char** arguments) {
  const bool is_serial = count > 1 && std::string(arguments[1]) == "--serial";
  const size_t requests = is_serial ? 200 : 20000;  // the race may take some thousands
  const Predictor model;
  std::vector<std::thread> workers;
  workers.reserve(kWorkers);
  for (size_t worker = 0; worker < kWorkers; ++worker)
    workers.emplace_back(serve, model.clone(), worker, requests, is_serial);
  for (std::thread& worker : workers) worker.join();
  std::printf("served %zu requests\n", kWorkers * requests);
}
