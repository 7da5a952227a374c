// A pool that cuts its slots from one block of device memory, and never reuses them.
#pragma once

#include "gpu_support.h"
#include "slab.h"

static char* chunk;
static size_t chunk_used;
static size_t slots_out;

static inline void open_pool(void) { OK(cudaMalloc((void**)&chunk, MiB)); }

HOOKABLE static void* cut(size_t size) {
  ++slots_out;
  return chunk + (chunk_used += size) - size;
}

HOOKABLE static void give_back(void* slot) { slots_out -= slot != NULL; }
