// What the GPU test programs share. Their HIP twins get a copy with HIP's names.
#pragma once

#include <cuda_runtime_api.h>
#include <sys/socket.h>

#include "control.h"
#include "support.h"

#define OK(call) CHECK((call) == 0)
#define FAILS(call) CHECK((call) != 0)

enum { MiB = 1 << 20 };

static const struct cudaChannelFormatDesc kFloats = {32, 0, 0, 0, cudaChannelFormatKindFloat};

void** __cudaRegisterFatBinary(const void* wrapper);
void __cudaRegisterFunction(void** binary, const void* stub, const char* device_function, const char* name,
                            int thread_limit, void* thread, void* block, void* block_size, void* grid_size,
                            void* warp_size);

// Launches `scale(float*, int)`, which is registered as a compiler would, but has no code.
static inline cudaError_t launch_empty_kernel(void) {
  static const char kImage[64];
  static const struct {
    int magic, version;
    const char *image, *unused;
  } kWrapper = {0, 1, kImage};
  static char stub;
  if (!stub++)
    __cudaRegisterFunction(__cudaRegisterFatBinary(&kWrapper), &stub, "_Z5scalePfi", "_Z5scalePfi", -1, 0, 0,
                           0, 0, 0);
  stub = 1;
  return cudaLaunchKernel(&stub, (dim3){4, 2, 1}, (dim3){32, 4, 2}, NULL, 256, NULL);
}

// The handle of a block in a child process, which lives until this one ends. Call it before any GPU call.
static inline cudaIpcMemHandle_t handle_from_other_process(size_t size) {
  int ends[2];
  cudaIpcMemHandle_t handle;
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  if (fork() == 0) {
    void* block;
    close(ends[0]);
    OK(cudaMalloc(&block, size));
    OK(cudaIpcGetMemHandle(&handle, block));
    CHECK(write(ends[1], &handle, sizeof handle) == sizeof handle && read(ends[1], &handle, 1) == 0);
    OK(cudaFree(block));
    _exit(0);
  }
  close(ends[1]);
  CHECK(read(ends[0], &handle, sizeof handle) == sizeof handle);
  return handle;
}
