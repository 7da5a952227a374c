// A type built from addresses reaches from one block into others, and a list of offsets may too.
// ranks: 2
#include "mpi_support.h"

static int in_static_memory[2];

static MPI_Aint address_of(const void* pointer) {
  MPI_Aint address = 0;
  MPI_Get_address(pointer, &address);
  return address;
}

static void exchange(void* base, int count, MPI_Datatype type) {
  MPI_Type_commit(&type);
  OK(MPI_Bcast(base, count, type, 0, WORLD));
  OK(MPI_Sendrecv_replace(base, count, type, peer, 0, peer, 0, WORLD, MPI_STATUS_IGNORE));
  MPI_Request request;
  rank == 0 ? MPI_Isend(base, count, type, peer, 0, WORLD, &request)
            : MPI_Irecv(base, count, type, peer, 0, WORLD, &request);
  // The type may go while the request lasts.
  MPI_Type_free(&type);
  finish(&request);
}

static void exchange_parts(void* base, void* first, void* second) {
  const MPI_Aint offsets[] = {address_of(first) - address_of(base), address_of(second) - address_of(base)};
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){2, 2}, offsets, (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &type);
  exchange(base, 1, type);
  MPI_Type_create_hindexed(2, (int[]){2, 2}, offsets, MPI_INT, &type);
  MPI_Type_dup(type, &type);
  exchange(base, 1, type);
  MPI_Type_create_hindexed_block(2, 2, offsets, MPI_INT, &type);
  MPI_Type_contiguous(1, type, &type);
  exchange(base, 1, type);
}

static void with_distance_as_stride(int* first, int* second) {
  const MPI_Aint distance = address_of(second) - address_of(first);
  MPI_Datatype type;
  MPI_Type_create_hvector(2, 2, distance, MPI_INT, &type);
  exchange(first, 1, type);
  MPI_Type_create_resized(MPI_INT, 0, distance, &type);
  exchange(first, 2, type);
  MPI_Type_indexed(2, (int[]){2, 2}, (int[]){0, (int)(distance / 4)}, MPI_INT, &type);
  exchange(first, 1, type);
  MPI_Type_create_indexed_block(2, 2, (int[]){0, (int)(distance / 4)}, MPI_INT, &type);
  exchange(first, 1, type);
  MPI_Type_vector(2, 2, (int)(distance / 4), MPI_INT, &type);
  exchange(first, 1, type);
  OK(MPI_Allgatherv(ints(2), 2, MPI_INT, first, (int[]){2, 2}, (int[]){0, (int)(distance / 4)}, MPI_INT,
                    WORLD));
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  int* low = ints(2);
  int* between = ints(2);
  int* high = ints(2);
  free(between);
  int on_stack[2] = {0};
  exchange_parts(MPI_BOTTOM, low, high);
  exchange_parts(MPI_BOTTOM, on_stack, high);
  exchange_parts(low, low, high);
  exchange_parts(high, high, low);
  exchange_parts(low, low, ints(100000));
  exchange_parts(low, low, on_stack);
  exchange_parts(low, in_static_memory, low);
  // The base itself is never touched.
  exchange_parts(between, low, high);
  with_distance_as_stride(low, high);
  MPI_Datatype pair;
  MPI_Type_create_resized(MPI_INT, 0, address_of(on_stack) - address_of(low), &pair);
  exchange(low, 2, pair);

  // An array that is indexed from 1000 has its base outside its block, and maybe inside another.
  int* shifted = high - 1000;
  OK(MPI_Allgatherv(low, 1, MPI_INT, shifted, (int[]){1, 1}, (int[]){1000, 1001}, MPI_INT, WORLD));
  free(low);
  free(high);
  MPI_Finalize();
}
