// What the files of the stand-in CUDA runtime share. Like the real one, it knows the driver only by look-up.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define LOOK_UP_FLAGS CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
#else
#define LOOK_UP_FLAGS CU_GET_PROC_ADDRESS_DEFAULT
#endif

#define LOOKED_UP(text, name, version)                                                        \
  ([] {                                                                                       \
    static const auto function =                                                              \
        reinterpret_cast<decltype(&(name))>(stand_in::look_up(text, version, LOOK_UP_FLAGS)); \
    return function;                                                                          \
  }())
#define DRIVER(name, version) LOOKED_UP(#name, name, version)

// Gives the thread a context, calls the driver, and keeps a failure as the thread's last error.
#define FORWARD(name, version, ...) \
  stand_in::noted(stand_in::start() ? LOOKED_UP(#name, name, version)(__VA_ARGS__) : CUDA_ERROR_DEINITIALIZED)

namespace stand_in {

void* look_up(const char* name, int version, cuuint64_t flags);

// False once the runtime has been unloaded at exit.
bool start();

cudaError_t noted(CUresult status);

struct Kernel {
  const void* image;
  const char* name;
  CUkernel loaded;  // at its first launch
};

// Null if no kernel was registered for this function of the host.
Kernel* kernel_of(const void* stub);

inline CUdeviceptr on_device(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
inline CUdeviceptr* on_device_out(void** pointer) { return reinterpret_cast<CUdeviceptr*>(pointer); }

}  // namespace stand_in
