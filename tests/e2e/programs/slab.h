// A pool for the test programs, in C that is also C++. It hands out the slot that came back last.
#pragma once

#include "support.h"

// Stays a function, with the arguments that its source gives it.
#ifdef __clang__
#define HOOKABLE __attribute__((noinline, used))
#else
#define HOOKABLE __attribute__((noipa, used))
#endif
#define INLINED static inline __attribute__((always_inline))

// Defines a function by its instructions.
#define ASSEMBLY(name, code)                                                         \
  __asm__(".pushsection .text\n.globl " #name "\n.type " #name ", @function\n" #name \
          ":\n.cfi_startproc\n" code "\n.cfi_endproc\n.size " #name ", . - " #name "\n.popsection")

enum { SlabSlots = 64, SlabSlotSize = 256 };

// Ready when zeroed.
struct Slab {
  char slots[SlabSlots][SlabSlotSize] __attribute__((aligned(16)));
  void* idle[SlabSlots];
  int idle_count;
  int used;
  char lock;
};

INLINED void slab_lock(struct Slab* slab) {
  while (__atomic_test_and_set(&slab->lock, __ATOMIC_ACQUIRE)) sched_yield();
}

INLINED void slab_unlock(struct Slab* slab) { __atomic_clear(&slab->lock, __ATOMIC_RELEASE); }

// These two are for programs that make entry points of their own.

INLINED void* take_slot(struct Slab* slab, size_t size) {
  if (size > SlabSlotSize) return NULL;
  slab_lock(slab);
  void* slot = NULL;
  if (slab->idle_count > 0) {
    slot = slab->idle[--slab->idle_count];
  } else if (slab->used < SlabSlots) {
    slot = slab->slots[slab->used++];
  }
  slab_unlock(slab);
  return slot;
}

INLINED void return_slot(struct Slab* slab, void* slot) {
  if (!slot) return;
  slab_lock(slab);
  slab->idle[slab->idle_count++] = slot;
  slab_unlock(slab);
}

HOOKABLE static void* slab_get(struct Slab* slab, size_t size) { return take_slot(slab, size); }
HOOKABLE static void slab_put(struct Slab* slab, void* slot) { return_slot(slab, slot); }
HOOKABLE static void slab_clear(struct Slab* slab) { slab->used = slab->idle_count = 0; }
