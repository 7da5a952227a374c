// For the cases that run with --leaks.
#pragma once

#include <semaphore.h>

#include "support.h"

// Runs `work` so deep in the stack that no later frame has its leftovers in unwritten slots.
static inline NOINLINE void run_deep(void (*work)(void)) {
  char gap[32 << 10];
  (void)OPAQUE(&gap[0]);
  OPAQUE(work)();
  (void)OPAQUE(&gap[0]);
}

// So that a pointer can be handed on without leaving a copy behind.
static inline uintptr_t disguise(const void* pointer) { return OPAQUE(~(uintptr_t)pointer); }

static inline sem_t* readiness(void) {
  static sem_t semaphore;
  return &semaphore;
}

static inline void say_ready(void) { sem_post(readiness()); }

static inline void stay_ready(void) {
  say_ready();
  for (;;) pause();
}

// The thread calls say_ready or stay_ready.
static inline pthread_t start_and_await(void* (*work)(void*), void* argument) {
  CHECK(sem_init(readiness(), 0, 0) == 0);
  const pthread_t thread = start_thread(work, argument);
  while (sem_wait(readiness()) != 0) {
  }
  return thread;
}
