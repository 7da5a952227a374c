#include "shim/leaks/new_blocks.h"

#include "shim/heap/steps.h"
#include "shim/leaks/runtime_blocks.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed::leaks {

void prepare_new_block(const Call& call, void* block, size_t stale_bytes) {
  // Old pointers, such as the allocator's own to its next block, would hide leaks. A longer block is likely
  // to be fresh pages, which the program may never touch.
  constexpr size_t kLongestCleared = size_t{128} << 10;
  if (stale_bytes <= kLongestCleared) libc_memset(block, 0, stale_bytes);
  if (mpi_call.function() != nullptr && !call.is_nested()) note_site_inside_mpi(call.actor().site);
}

}  // namespace whofreed::leaks
