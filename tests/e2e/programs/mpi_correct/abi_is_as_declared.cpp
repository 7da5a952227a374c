// The shim is built without an mpi.h, so what it takes from one is compared here.
#include "../../../../hooks/mpi/abi.h"
#include "mpi_support.h"

namespace mpi = whofreed::mpi;

#ifdef OPEN_MPI
constexpr mpi::Abi kOwn = mpi::kOpenMpi;
constexpr mpi::Abi kOther = mpi::kMpich;
#else
constexpr mpi::Abi kOwn = mpi::kMpich;
constexpr mpi::Abi kOther = mpi::kOpenMpi;
#endif

static_assert(sizeof(MPI_Comm) == kOwn.handle_bytes && sizeof(MPI_Datatype) == kOwn.handle_bytes);
static_assert(sizeof(MPI_Request) == kOwn.handle_bytes && sizeof(MPI_Message) == kOwn.handle_bytes);
static_assert(sizeof(MPI_Status) == kOwn.status_bytes && sizeof(MPI_Status) <= mpi::kLargestStatus);
static_assert(sizeof(MPI_Aint) == 8 && sizeof(MPI_Count) == 8 && MPI_SUCCESS == 0);
static_assert(MPI_PROC_NULL == kOwn.proc_null && MPI_ROOT == kOwn.root);
static_assert(MPI_CART == kOwn.cart && MPI_GRAPH == kOwn.graph && MPI_DIST_GRAPH == kOwn.dist_graph);
static_assert(MPI_COMBINER_INDEXED == kOwn.indexed && MPI_COMBINER_INDEXED_BLOCK == kOwn.indexed_block);
static_assert(MPI_COMBINER_VECTOR == kOwn.vector);

static mpi::Handle value_of(mpi::Predefined object) {
  return object.symbol ? mpi::Handle(dlsym(RTLD_DEFAULT, object.symbol)) : object.value;
}

int main() {
  CHECK(uintptr_t(MPI_IN_PLACE) == kOwn.in_place && uintptr_t(MPI_BOTTOM) == 0);
  CHECK(uintptr_t(MPI_STATUS_IGNORE) == kOwn.status_ignore);
  CHECK(uintptr_t(MPI_STATUSES_IGNORE) == kOwn.status_ignore);
  CHECK(mpi::Handle(MPI_COMM_WORLD) == value_of(kOwn.comm_world));
  CHECK(mpi::Handle(MPI_COMM_NULL) == value_of(kOwn.comm_null));
  CHECK(mpi::Handle(MPI_DATATYPE_NULL) == value_of(kOwn.datatype_null));
  CHECK(mpi::Handle(MPI_BYTE) == value_of(kOwn.byte));
  CHECK(mpi::Handle(MPI_MESSAGE_NO_PROC) == value_of(kOwn.message_no_proc));
  CHECK(dlsym(RTLD_DEFAULT, kOwn.markers[0]) || dlsym(RTLD_DEFAULT, kOwn.markers[1]));
  for (const char* marker : kOther.markers) CHECK(!dlsym(RTLD_DEFAULT, marker));
}
