// What differs between the two families of MPI libraries. Tests compare these with their mpi.h.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace whofreed::mpi {

using Handle = uintptr_t;

// An object of Open MPI's, or a number of MPICH's.
struct Predefined {
  const char* symbol = nullptr;
  Handle value = 0;
};

struct Abi {
  std::array<const char*, 2> markers;  // symbols, of which a library has at least one
  size_t handle_bytes;
  size_t status_bytes;
  uintptr_t in_place;
  uintptr_t status_ignore;  // and MPI_STATUSES_IGNORE
  int proc_null;
  int root;
  int cart;
  int graph;
  int dist_graph;
  int indexed;  // combiners
  int indexed_block;
  int vector;
  Predefined comm_world;
  Predefined comm_null;
  Predefined datatype_null;
  Predefined byte;
  Predefined message_no_proc;
};

inline constexpr size_t kLargestStatus = 24;

inline constexpr Abi kOpenMpi{.markers = {"ompi_mpi_comm_world", "ompi_mpi_comm_null"},
                              .handle_bytes = 8,
                              .status_bytes = 24,
                              .in_place = 1,
                              .status_ignore = 0,
                              .proc_null = -2,
                              .root = -4,
                              .cart = 1,
                              .graph = 2,
                              .dist_graph = 3,
                              .indexed = 6,
                              .indexed_block = 9,
                              .vector = 3,
                              .comm_world = {"ompi_mpi_comm_world"},
                              .comm_null = {"ompi_mpi_comm_null"},
                              .datatype_null = {"ompi_mpi_datatype_null"},
                              .byte = {"ompi_mpi_byte"},
                              .message_no_proc = {"ompi_message_no_proc"}};

// Also Intel MPI, MVAPICH and Cray MPICH.
inline constexpr Abi kMpich{.markers = {"MPIR_Dup_fn", "MPIR_Err_create_code"},
                            .handle_bytes = 4,
                            .status_bytes = 20,
                            .in_place = UINTPTR_MAX,
                            .status_ignore = 1,
                            .proc_null = -1,
                            .root = -3,
                            .cart = 2,
                            .graph = 1,
                            .dist_graph = 3,
                            .indexed = 7,
                            .indexed_block = 10,
                            .vector = 4,
                            .comm_world = {.value = 0x44000000},
                            .comm_null = {.value = 0x04000000},
                            .datatype_null = {.value = 0x0c000000},
                            .byte = {.value = 0x4c00010d},
                            .message_no_proc = {.value = 0x6c000000}};

}  // namespace whofreed::mpi
