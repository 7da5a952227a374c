// What the MPI test programs share.
#pragma once

#include <mpi.h>

#include "support.h"

#define WORLD MPI_COMM_WORLD
#define OK(call) CHECK((call) == MPI_SUCCESS)

// For the buffers that a check is not about.
#define PLENTY ints(256)

static int rank;
static int peer;                   // the other of two ranks
static const char* argument = "";  // the program's
static int is_short;               // the second round of fit_then_overflow

static inline void start_mpi(int argc, char** argv) {
  OK(MPI_Init(&argc, &argv));
  MPI_Comm_rank(WORLD, &rank);
  peer = 1 - rank;
  if (argc > 1) argument = argv[1];
}

static inline int argument_is(const char* word) { return strcmp(argument, word) == 0; }

static inline int* ints(size_t count) { return (int*)OPAQUE(calloc(count, sizeof(int))); }

// A block that `count` ints fill exactly, and in the second round one that is an int short. They come from
// different lines, so a complaint about the first is a finding of its own.
static inline int* tight(size_t count) {
  if (is_short) return (int*)OPAQUE(calloc(count - 1, sizeof(int)));
  return (int*)memset(OPAQUE(malloc(count * sizeof(int))), 0, count * sizeof(int));
}

static inline void fit_then_overflow(void (*calls)(void)) {
  for (is_short = 0; is_short < OPAQUE(2); ++is_short) calls();
}

static inline void finish(MPI_Request* request) { OK(MPI_Wait(request, MPI_STATUS_IGNORE)); }

// Runs a persistent request once, and frees it. A macro, so that its caller's line is the call site.
#define RUN_ONCE(request) (OK(MPI_Start(request)), finish(request), MPI_Request_free(request))
