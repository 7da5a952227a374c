// The stand-in CUDA runtime: its state, devices, kernels, and allocations that no stream orders.
#include "tests/gpu/stand_ins/cudart.h"

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "tests/gpu/stand_ins/launch_configuration.h"
#include "tests/gpu/stand_ins/status_names.h"

namespace stand_in {
namespace {

std::array<CUcontext, kDevices> primary_contexts;
bool unloaded = false;
thread_local cudaError_t last_error = cudaSuccess;
thread_local LaunchConfiguration<cudaStream_t> configuration;

std::map<const void*, Kernel>& kernels() {
  static auto* const by_stub = new std::map<const void*, Kernel>;
  return *by_stub;
}

decltype(&cuGetProcAddress) open_driver() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) std::abort();
  auto* find = reinterpret_cast<decltype(&cuGetProcAddress)>(dlsym(driver, "cuGetProcAddress_v2"));
  void* function = nullptr;
  find("", &function, 0, 0, nullptr);
  find("cuGetProcAddress", &function, 12000, 0, nullptr);
  std::atexit([] { unloaded = true; });
  return reinterpret_cast<decltype(&cuGetProcAddress)>(function);
}

CUresult use_device(int device) {
  if (device < 0 || device >= kDevices) return CUDA_ERROR_INVALID_DEVICE;
  if (primary_contexts.at(device) == nullptr)
    DRIVER(cuDevicePrimaryCtxRetain, 7000)(&primary_contexts.at(device), device);
  return DRIVER(cuCtxSetCurrent, 4000)(primary_contexts.at(device));
}

CUcontext current_context() {
  CUcontext context = nullptr;
  DRIVER(cuCtxGetCurrent, 4000)(&context);
  return context;
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(const cudaExtent& extent) {
  return {extent.width, extent.height, extent.depth, CU_AD_FORMAT_FLOAT, 1};
}

cudaError_t nothing(void** block) {
  *block = nullptr;
  return cudaSuccess;
}

}  // namespace

void* look_up(const char* name, int version, cuuint64_t flags) {
  static const auto find = open_driver();
  void* function = nullptr;
  find(name, &function, version, flags, nullptr);
  return function;
}

bool start() { return !unloaded && (current_context() != nullptr || use_device(0) == CUDA_SUCCESS); }

cudaError_t noted(CUresult status) {
  if (status != CUDA_SUCCESS && status != CUDA_ERROR_NOT_READY) last_error = static_cast<cudaError_t>(status);
  return static_cast<cudaError_t>(status);
}

Kernel* kernel_of(const void* stub) {
  const auto found = kernels().find(stub);
  return found == kernels().end() ? nullptr : &found->second;
}

}  // namespace stand_in

using namespace stand_in;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t status) { return names_of(status).cuda; }
const char* cudaGetErrorString(cudaError_t status) { return names_of(status).cuda; }

cudaError_t cudaGetDeviceCount(int* count) { return noted(DRIVER(cuDeviceGetCount, 2000)(count)); }
cudaError_t cudaSetDevice(int device) { return noted(use_device(device)); }
cudaError_t cudaGetDevice(int* device) { return FORWARD(cuCtxGetDevice, 2000, device); }
cudaError_t cudaDeviceSynchronize() { return FORWARD(cuCtxSynchronize, 2000); }

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return noted(DRIVER(cuDeviceGetAttribute, 2000)(value, static_cast<CUdevice_attribute>(attribute), device));
}

// A context that the program made itself keeps its memory.
cudaError_t cudaDeviceReset() {
  int device = 0;
  if (const cudaError_t status = FORWARD(cuCtxGetDevice, 2000, &device); status != cudaSuccess) return status;
  if (current_context() != primary_contexts.at(device)) return cudaSuccess;
  return FORWARD(cuDevicePrimaryCtxReset, 7000, device);
}

cudaError_t cudaMalloc(void** block, size_t size) {
  return size == 0 ? nothing(block) : FORWARD(cuMemAlloc, 3020, on_device_out(block), size);
}

cudaError_t cudaMallocPitch(void** block, size_t* pitch, size_t width, size_t height) {
  return FORWARD(cuMemAllocPitch, 3020, on_device_out(block), pitch, width, height, 4);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* block, cudaExtent extent) {
  *block = {nullptr, 0, extent.width, extent.height};
  return FORWARD(cuMemAllocPitch, 3020, on_device_out(&block->ptr), &block->pitch, extent.width,
                 extent.height * extent.depth, 4);
}

cudaError_t cudaMallocManaged(void** block, size_t size, unsigned flags) {
  return FORWARD(cuMemAllocManaged, 6000, on_device_out(block), size, flags);
}

cudaError_t cudaFree(void* block) {
  return start() && block == nullptr ? cudaSuccess : FORWARD(cuMemFree, 3020, on_device(block));
}

cudaError_t cudaHostAlloc(void** block, size_t size, unsigned flags) {
  return size == 0 ? nothing(block) : FORWARD(cuMemHostAlloc, 2020, block, size, flags);
}

cudaError_t cudaMallocHost(void** block, size_t size) { return cudaHostAlloc(block, size, 0); }
cudaError_t cudaFreeHost(void* block) { return FORWARD(cuMemFreeHost, 2000, block); }
cudaError_t cudaHostRegister(void* start, size_t size, unsigned flags) {
  return FORWARD(cuMemHostRegister, 6050, start, size, flags);
}
cudaError_t cudaHostUnregister(void* start) { return FORWARD(cuMemHostUnregister, 4000, start); }

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* /*format*/, cudaExtent extent,
                              unsigned /*flags*/) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(extent);
  return FORWARD(cuArray3DCreate, 3020, reinterpret_cast<CUarray*>(array), &shape);
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return array == nullptr ? cudaSuccess : FORWARD(cuArrayDestroy, 2000, reinterpret_cast<CUarray>(array));
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* /*format*/,
                                     cudaExtent extent, unsigned levels, unsigned /*flags*/) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(extent);
  return FORWARD(cuMipmappedArrayCreate, 5000, reinterpret_cast<CUmipmappedArray*>(array), &shape, levels);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return FORWARD(cuMipmappedArrayDestroy, 5000, reinterpret_cast<CUmipmappedArray>(array));
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* block) {
  return FORWARD(cuIpcGetMemHandle, 4010, reinterpret_cast<CUipcMemHandle*>(handle), on_device(block));
}

cudaError_t cudaIpcOpenMemHandle(void** block, cudaIpcMemHandle_t handle, unsigned flags) {
  CUipcMemHandle same;
  std::memcpy(&same, &handle, sizeof same);
  return FORWARD(cuIpcOpenMemHandle, 11000, on_device_out(block), same, flags);
}

cudaError_t cudaIpcCloseMemHandle(void* block) {
  return FORWARD(cuIpcCloseMemHandle, 4010, on_device(block));
}
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return FORWARD(cuDeviceGetDefaultMemPool, 11020, pool, device);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return FORWARD(cuStreamCreate, 2000, stream, 0); }
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return FORWARD(cuGraphCreate, 10000, graph, flags);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* parameters) {
  CUDA_MEM_ALLOC_NODE_PARAMS same{.bytesize = parameters->bytesize};
  const cudaError_t status = FORWARD(cuGraphAddMemAllocNode, 11040, node, graph, after, count, &same);
  parameters->dptr = reinterpret_cast<void*>(same.dptr);
  return status;
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* block) {
  return FORWARD(cuGraphAddMemFreeNode, 11040, node, graph, after, count, on_device(block));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return FORWARD(cuGraphInstantiateWithFlags, 11040, executable, graph, flags);
}

// What nvcc's output calls.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) { return new void*(wrapper); }
void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}
void __cudaUnregisterFatBinary(void** binary) { delete binary; }
char __cudaInitModule(void** /*binary*/) { return 1; }

void __cudaRegisterFunction(void** binary, const char* stub, char* /*device_function*/, const char* name,
                            int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/, dim3* /*block_size*/,
                            dim3* /*grid_size*/, int* /*warp_size*/) {
  kernels()[stub] = {static_cast<const FatBinaryWrapper*>(*binary)->image, name, nullptr};
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* stub) {
  *kernel = reinterpret_cast<cudaKernel_t>(kernel_of(stub));
  return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  configuration = {grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  configuration.fetch(grid, block, shared_bytes, stream);
  return cudaSuccess;
}
}
