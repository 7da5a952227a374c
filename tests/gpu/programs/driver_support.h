// For the programs that call CUDA's driver themselves.
#pragma once

#include <cuda.h>

#include "gpu_support.h"

enum { Granule = 2 * MiB };

static const CUmemAllocationProp kOnFirstDevice = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                   .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
static const CUmemAccessDesc kReadAndWrite = {{CU_MEM_LOCATION_TYPE_DEVICE, 0},
                                              CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

static inline CUcontext use_primary_context(void) {
  CUcontext context;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  return context;
}

static inline CUcontext use_new_context(void) {
  CUcontext context;
  OK(cuInit(0));
  OK(cuCtxCreate(&context, NULL, 0, 0));
  return context;
}
