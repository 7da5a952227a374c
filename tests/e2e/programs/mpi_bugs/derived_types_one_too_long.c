// What counts is the span of the bytes that a type touches, not its size and not its declared extent.
// ranks: 2
// error: overflow ranks=[0,1] count=2 findings=13
#include "mpi_support.h"

#define BROADCAST(buffer, count) (MPI_Type_commit(&type), MPI_Bcast(buffer, count, type, 0, WORLD))
#define SEND_TO_SELF(buffer, count) \
  (MPI_Type_commit(&type), MPI_Gather(buffer, count, type, PLENTY, ints_in(count), MPI_INT, 0, MPI_COMM_SELF))
// The first `count` ints of the buffer lie before the pointer, and the block begins an int too late.
#define AFTER(count) (PLENTY + (count)-is_short)

static MPI_Datatype type;

static int ints_in(int count) {
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  return count * bytes / (int)sizeof(int);
}

static void past_the_end(void) {
  MPI_Type_vector(3, 1, 4, MPI_INT, &type);
  BROADCAST(tight(12) + 3, 1);  // @call given=36 offset=12
  BROADCAST(tight(18), 2);      // @call given=72
  MPI_Type_create_resized(type, 0, sizeof(int), &type);
  BROADCAST(tight(12), 4);  // @call given=48
  MPI_Type_create_resized(MPI_INT, 0, 40, &type);
  BROADCAST(tight(21), 3);  // @call given=84
  MPI_Type_create_subarray(2, (int[]){4, 4}, (int[]){2, 2}, (int[]){1, 1}, MPI_ORDER_C, MPI_INT, &type);
  BROADCAST(tight(11), 1);  // @call given=24 offset=20
  MPI_Type_indexed(3, (int[]){1, 2, 1}, (int[]){0, 7, 3}, MPI_INT, &type);
  BROADCAST(tight(9), 1);  // @call
  // The padding after the last element is not touched.
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &type);
  BROADCAST(tight(7), 2);                            // @call given=28
  MPI_Bcast(tight(7), 2, MPI_DOUBLE_INT, 0, WORLD);  // @call given=28
}

static void before_the_start(void) {
  MPI_Type_indexed(2, (int[]){1, 1}, (int[]){-2, 1}, MPI_INT, &type);
  SEND_TO_SELF(AFTER(2), 1);  // @call offset=-4
  MPI_Type_vector(3, 1, -2, MPI_INT, &type);
  SEND_TO_SELF(AFTER(4), 1);  // @call offset=-4
  MPI_Type_create_resized(MPI_INT, 0, -8, &type);
  SEND_TO_SELF(AFTER(4), 3);  // @call offset=-4
}

// A freed type's handle is soon given to another.
static void with_reused_handle(void) {
  MPI_Type_contiguous(is_short ? 6 : 2, MPI_INT, &type);
  BROADCAST(ints(5), 1);  // @call given=24
  MPI_Type_free(&type);
}

static void received_in_part(void) {
  MPI_Type_vector(50, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv(PLENTY, 3, MPI_INT, peer, 0, tight(5), 1, type, peer, 0, WORLD, MPI_STATUS_IGNORE);  // @call
}

int main(int argc, char** argv) {
  start_mpi(argc, argv);
  fit_then_overflow(past_the_end);
  fit_then_overflow(before_the_start);
  fit_then_overflow(with_reused_handle);
  fit_then_overflow(received_in_part);
  MPI_Finalize();
}
