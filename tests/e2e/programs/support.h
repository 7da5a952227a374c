// What the test programs share, in C that is also C++.
#pragma once

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

#ifdef __cplusplus
#define DEDUCED auto
#else
#define DEDUCED __auto_type
#endif

// The value, but with the optimiser unable to see where it came from or what becomes of it.
#define OPAQUE(value)                               \
  ({                                                \
    DEDUCED hidden_ = (value);                      \
    __asm__ volatile("" : "+r"(hidden_)::"memory"); \
    hidden_;                                        \
  })

#define CHECK(condition) check_that(!!(condition), #condition, __LINE__)

// The file that the Nth `plugin:` line makes. Only the program's RUNPATH finds it.
#define PLUGIN_FILE(n) "lib" PROGRAM_NAME #n ".so"

static inline void check_that(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s does not hold\n", line, condition);
  _exit(1);
}

static inline void name_thread(const char* name) { pthread_setname_np(pthread_self(), name); }

static inline pthread_t start_thread(void* (*work)(void*), void* argument) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, work, argument) == 0);
  return thread;
}

static inline void* join_thread(pthread_t thread) {
  void* result = NULL;
  CHECK(pthread_join(thread, &result) == 0);
  return result;
}

static inline void* in_thread(void* (*work)(void*), void* argument) {
  return join_thread(start_thread(work, argument));
}

static inline void await_success(pid_t child) {
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static inline void* load_plugin(const char* file, int flags) {
  void* plugin = dlopen(file, RTLD_NOW | flags);
  CHECK(plugin);
  return plugin;
}

// Allocates, fills and frees blocks of many small sizes.
static inline void churn(int blocks) {
  for (int index = 0; index < blocks; ++index) {
    const size_t size = 1 + (size_t)index * 37 % 700;
    void* block = OPAQUE(malloc(size));
    CHECK(block);
    free(OPAQUE(memset(block, 0x5a, size)));
  }
}
