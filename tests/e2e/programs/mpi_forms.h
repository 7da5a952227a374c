// Makes one line stand for every form of an MPI call. The program's argument picks one: `blocking`,
// `nonblocking` or `persistent`, with `large_` before it for the large-count functions.
#pragma once

#include "mpi_support.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#define PERSISTENT(name) MPIX_##name##_init
#else
#define PERSISTENT(name) MPI_##name##_init
#endif

static inline int is_large(void) { return strncmp(argument, "large", 5) == 0; }

#if MPI_VERSION >= 4
#define SIZED_FUNCTION(function, ...) (is_large() ? function##_c(__VA_ARGS__) : function(__VA_ARGS__))
#else
#define SIZED_FUNCTION(function, ...) function(__VA_ARGS__)
#endif
#define SIZED(function, ...) OK(SIZED_FUNCTION(function, __VA_ARGS__))

// The large-count functions take wider lists of counts and of offsets.
#define LIST(...) (is_large() ? (void*)(MPI_Count[]){__VA_ARGS__} : (void*)(int[]){__VA_ARGS__})
#define ADDRESSES(...) ((MPI_Aint[]){__VA_ARGS__})
#define TYPES(...) ((MPI_Datatype[]){__VA_ARGS__})

// Runs a collective to its end. One expression, so that its lists last as long as its request.
#define RUN(name, ...)                                                                                    \
  (strstr(argument, "nonblocking") ? (SIZED(NONBLOCKING_##name, __VA_ARGS__, &running), finish(&running)) \
   : strstr(argument, "persistent")                                                                       \
       ? (SIZED(PERSISTENT(name), __VA_ARGS__, MPI_INFO_NULL, &running), (void)RUN_ONCE(&running))        \
       : SIZED(MPI_##name, __VA_ARGS__))

static MPI_Request running;

// NOLINTBEGIN(readability-identifier-naming): they end in MPI's names.
#define NONBLOCKING_Allgather MPI_Iallgather
#define NONBLOCKING_Allgatherv MPI_Iallgatherv
#define NONBLOCKING_Allreduce MPI_Iallreduce
#define NONBLOCKING_Alltoall MPI_Ialltoall
#define NONBLOCKING_Alltoallv MPI_Ialltoallv
#define NONBLOCKING_Alltoallw MPI_Ialltoallw
#define NONBLOCKING_Bcast MPI_Ibcast
#define NONBLOCKING_Exscan MPI_Iexscan
#define NONBLOCKING_Gather MPI_Igather
#define NONBLOCKING_Gatherv MPI_Igatherv
#define NONBLOCKING_Neighbor_allgather MPI_Ineighbor_allgather
#define NONBLOCKING_Neighbor_allgatherv MPI_Ineighbor_allgatherv
#define NONBLOCKING_Neighbor_alltoall MPI_Ineighbor_alltoall
#define NONBLOCKING_Neighbor_alltoallv MPI_Ineighbor_alltoallv
#define NONBLOCKING_Neighbor_alltoallw MPI_Ineighbor_alltoallw
#define NONBLOCKING_Reduce MPI_Ireduce
#define NONBLOCKING_Reduce_scatter MPI_Ireduce_scatter
#define NONBLOCKING_Reduce_scatter_block MPI_Ireduce_scatter_block
#define NONBLOCKING_Scan MPI_Iscan
#define NONBLOCKING_Scatter MPI_Iscatter
#define NONBLOCKING_Scatterv MPI_Iscatterv
// NOLINTEND(readability-identifier-naming)
