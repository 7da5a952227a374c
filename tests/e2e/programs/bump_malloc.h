// A malloc for a module that brings its own. Nothing is ever reused.
#pragma once

#include "slab.h"

static char bump_area[1 << 24] __attribute__((aligned(16)));
static size_t bump_used;
static volatile size_t bump_frees;

INLINED void* bump(size_t size) {
  const size_t start = __atomic_fetch_add(&bump_used, (size + 31) & ~(size_t)15, __ATOMIC_RELAXED);
  return start + size < sizeof(bump_area) ? bump_area + start : NULL;
}

HOOKABLE void* malloc(size_t size) { return bump(size); }
HOOKABLE void free(void* block) { bump_frees += block != NULL; }
HOOKABLE void* calloc(size_t count, size_t size) { return malloc(count * size); }

HOOKABLE void* realloc(void* block, size_t size) {
  void* moved = malloc(size);
  if (block && moved) memmove(moved, block, size);
  free(block);
  return moved;
}

HOOKABLE int posix_memalign(void** block, size_t alignment, size_t size) {
  *block = (void*)(((uintptr_t)bump(size + alignment) + alignment - 1) & -alignment);
  return 0;
}
