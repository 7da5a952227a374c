// The stand-in libcuda: allocations that no stream orders, and the making of graphs.
#include <algorithm>
#include <cstring>

#include "tests/gpu/stand_ins/driver.h"

using namespace stand_in;

namespace {

CUresult written(Status status, void* out, uintptr_t value) {
  if (status == Success) std::memcpy(out, &value, sizeof value);
  return result(status);
}

size_t bytes_of(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  return shape.Width * std::max<size_t>(shape.Height, 1) * std::max<size_t>(shape.Depth, 1) *
         shape.NumChannels * 4;
}

// The ABI before CUDA 3.2 has 32-bit addresses and sizes.
CUresult allocate_v1(unsigned* block, unsigned /*size*/) {
  *block = 0x10000;
  return CUDA_SUCCESS;
}

}  // namespace

CUresult stand_in::allocate_here(Kind kind, size_t size, void* block) {
  if (block == nullptr) return CUDA_ERROR_INVALID_VALUE;
  if (current_context() == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  uintptr_t address = 0;
  const Status status = allocate(kind, *current_context(), size, address);
  return written(status, block, address);
}

CUresult cuMemAlloc(CUdeviceptr* block, size_t size) { return allocate_here(Device, size, block); }

CUresult cuMemAllocPitch(CUdeviceptr* block, size_t* pitch, size_t width, size_t height,
                         unsigned /*element*/) {
  *pitch = pitch_for(width);
  return allocate_here(Device, *pitch * height, block);
}

CUresult cuMemAllocManaged(CUdeviceptr* block, size_t size, unsigned /*flags*/) {
  return allocate_here(Managed, size, block);
}

CUresult cuMemFree(CUdeviceptr block) {
  return block == 0 ? CUDA_SUCCESS : result(release(Device | Managed | Ordered | Graph, block));
}

CUresult cuMemAllocHost(void** block, size_t size) { return allocate_here(Pinned, size, block); }
CUresult cuMemHostAlloc(void** block, size_t size, unsigned /*flags*/) {
  return allocate_here(Pinned, size, block);
}
CUresult cuMemFreeHost(void* block) {
  return block == nullptr ? CUDA_SUCCESS : result(release(Pinned, address_of(block)));
}

CUresult cuMemHostRegister(void* start, size_t size, unsigned /*flags*/) {
  return result(register_host(*current_context(), address_of(start), size));
}

CUresult cuMemHostUnregister(void* start) { return result(release(Registered, address_of(start))); }

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  if (current_context() == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  uintptr_t block = 0;
  size_t bytes = 0;
  const Status status = find(address, block, bytes);
  if (base != nullptr) written(status, base, block);
  if (size != nullptr) written(status, size, bytes);
  return result(status);
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  return allocate_here(Array, bytes_of({shape->Width, shape->Height, 0, shape->Format, shape->NumChannels}),
                       array);
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return allocate_here(Array, bytes_of(*shape), array);
}
CUresult cuArrayDestroy(CUarray array) { return result(release(Array, address_of(array))); }

CUresult cuMipmappedArrayCreate(CUmipmappedArray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape,
                                unsigned /*levels*/) {
  return allocate_here(Mipmap, bytes_of(*shape), array);
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) {
  return result(release(Mipmap, address_of(array)));
}

CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr block) {
  return result(export_block(block, handle->reserved));
}

CUresult cuIpcOpenMemHandle(CUdeviceptr* block, CUipcMemHandle handle, unsigned flags) {
  if (flags != CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) return CUDA_ERROR_INVALID_VALUE;
  uintptr_t address = 0;
  const Status status = open_exported(*current_context(), handle.reserved, address);
  return written(status, block, address);
}

CUresult cuIpcCloseMemHandle(CUdeviceptr block) { return result(release(Ipc, block)); }

CUresult cuMemAddressReserve(CUdeviceptr* start, size_t size, size_t /*alignment*/, CUdeviceptr /*hint*/,
                             unsigned long long /*flags*/) {
  return allocate_here(Reserved, size, start);
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t /*size*/) { return result(release(Reserved, start)); }

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                     const CUmemAllocationProp* /*properties*/, unsigned long long /*flags*/) {
  return allocate_here(Physical, size, handle);
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  uintptr_t physical = 0;
  const Status status = retain_mapped(address_of(address), physical);
  return written(status, handle, physical);
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) { return result(release(Physical, handle)); }

CUresult cuMemMap(CUdeviceptr start, size_t size, size_t /*offset*/, CUmemGenericAllocationHandle handle,
                  unsigned long long /*flags*/) {
  return result(map(start, size, handle));
}

CUresult cuMemUnmap(CUdeviceptr start, size_t size) { return result(unmap(start, size)); }

CUresult cuMemSetAccess(CUdeviceptr /*start*/, size_t /*size*/, const CUmemAccessDesc* /*access*/,
                        size_t /*count*/) {
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice /*device*/) {
  *pool = reinterpret_cast<CUmemoryPool>(current_context());
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
  *stream = new CUstream_st;
  return CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph* graph, unsigned /*flags*/) {
  *graph = new CUgraph_st;
  return CUDA_SUCCESS;
}

// Nodes run in the order in which they were added.
CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* /*after*/,
                                size_t /*count*/, CUDA_MEM_ALLOC_NODE_PARAMS* parameters) {
  const CUresult status = allocate_here(Graph, parameters->bytesize, &parameters->dptr);
  if (status == CUDA_SUCCESS) graph->steps.push_back({parameters->dptr, true});
  *node = reinterpret_cast<CUgraphNode>(graph);
  return status;
}

CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* /*after*/,
                               size_t /*count*/, CUdeviceptr block) {
  graph->steps.push_back({block, false});
  *node = reinterpret_cast<CUgraphNode>(graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  *executable = new CUgraphExec_st{*graph, (flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0};
  return CUDA_SUCCESS;
}

namespace {

const bool kOffered = offer(false, {{"cuMemAlloc", 2000, reinterpret_cast<void*>(allocate_v1)},
                                    OFFER(cuMemAlloc, 3020),
                                    OFFER(cuMemAllocPitch, 3020),
                                    OFFER(cuMemAllocManaged, 6000),
                                    OFFER(cuMemFree, 3020),
                                    OFFER(cuMemAllocHost, 3020),
                                    OFFER(cuMemHostAlloc, 2020),
                                    OFFER(cuMemFreeHost, 2000),
                                    OFFER(cuMemHostRegister, 6050),
                                    OFFER(cuMemHostUnregister, 4000),
                                    OFFER(cuMemGetAddressRange, 3020),
                                    OFFER(cuArrayCreate, 3020),
                                    OFFER(cuArray3DCreate, 3020),
                                    OFFER(cuArrayDestroy, 2000),
                                    OFFER(cuMipmappedArrayCreate, 5000),
                                    OFFER(cuMipmappedArrayDestroy, 5000),
                                    OFFER(cuIpcGetMemHandle, 4010),
                                    OFFER(cuIpcOpenMemHandle, 11000),
                                    OFFER(cuIpcCloseMemHandle, 4010),
                                    OFFER(cuMemAddressReserve, 10020),
                                    OFFER(cuMemAddressFree, 10020),
                                    OFFER(cuMemCreate, 10020),
                                    OFFER(cuMemRetainAllocationHandle, 11000),
                                    OFFER(cuMemRelease, 10020),
                                    OFFER(cuMemMap, 10020),
                                    OFFER(cuMemUnmap, 10020),
                                    OFFER(cuMemSetAccess, 10020),
                                    OFFER(cuDeviceGetDefaultMemPool, 11020),
                                    OFFER(cuStreamCreate, 2000),
                                    OFFER(cuGraphCreate, 10000),
                                    OFFER(cuGraphAddMemAllocNode, 11040),
                                    OFFER(cuGraphAddMemFreeNode, 11040),
                                    OFFER(cuGraphInstantiateWithFlags, 11040)});

}  // namespace
