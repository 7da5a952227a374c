#include "shim/mpi/memory.h"

#include "shim/buffers/in_flight.h"
#include "shim/buffers/locate.h"
#include "shim/heap/mismatch.h"
#include "shim/heap/release.h"
#include "shim/pools/chunks.h"
#include "shim/tracking/bad_free.h"
#include "shim/tracking/runtime_allocator.h"

namespace whofreed::mpi {
namespace {

constinit RuntimeAllocator allocator{{{"mpi"}}, Bounds::Exact};

}  // namespace

void enter_memory(const Function& function, Caller caller, uintptr_t address, size_t size) {
  if (address == 0 || !enter_runtime_block(Call(function, caller), allocator, address, size)) return;
  if (const Block under = heap_block_under(allocator.ledger.find(address)); under.is_live())
    heap.ledger.set_flag(under.address, kHoldsBlocks);
}

bool release_memory(const Function& function, Caller caller, uintptr_t address) {
  if (address == 0) return true;
  const Call call(function, caller);
  const Block block = win_block(call, allocator, address);
  if (block.is_live()) {
    count_free(call, allocator, block, Handoff::Listed);
    if ((block.flags & kHoldsBlocks) != 0) end_blocks_in(call, block);
    // A block that a request still uses is withheld.
    return !report_free_in_flight(call, allocator, block);
  }
  if (!sees_all_of_runtimes() || call.is_nested()) return true;
  const Found other = live_block_elsewhere(address, nullptr);
  if (other.allocator == nullptr || other.block.address != address) {
    const bool is_in_heap = other.allocator == &heap && !allocator.ledger.containing(address).is_live();
    report_bad_free(call, is_in_heap ? heap : allocator, address, is_in_heap ? Block{} : block);
    return false;
  }
  report_wrong_allocator(call, *other.allocator, other.block);
  if (other.allocator == &heap) release(call, pointer_to(address), {form_of(other.block)});
  return false;
}

}  // namespace whofreed::mpi
