#include "shim/tracking/runtime_allocator.h"

#include "shim/heap/heap.h"
#include "shim/record/process_record.h"
#include "shim/tracking/bad_free.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {
namespace {

constinit std::atomic<RuntimeAllocator*> listed;

void list(RuntimeAllocator& allocator) {
  const Lock lock;
  if (allocator.is_listed) return;
  allocator.next = listed;
  listed = &allocator;
  allocator.is_listed = true;
}

}  // namespace

const std::atomic<RuntimeAllocator*>& runtime_allocator_list() { return listed; }

bool sees_all_of_runtimes() {
  return (process_record().gaps & (trace::kMpiUnhooked | trace::kGpuUnhooked | trace::kUntracked)) == 0;
}

bool enter_runtime_block(const Call& call, RuntimeAllocator& allocator, uintptr_t address, size_t size,
                         Label label) {
  if (!allocator.is_listed.load(std::memory_order_acquire)) list(allocator);
  if (keeps_history())
    note_change(call, allocator, BlockChange::EndedUnseen,
                allocator.with_size(allocator.ledger.find(address)));
  if (allocator.has_handles) allocator.handle_sizes.store(address, size);
  const size_t length = allocator.has_handles ? 0 : size;
  if (!allocator.ledger.insert(address, length, length, call.actor(), label)) {
    note_gap(trace::kUntracked);
    return false;
  }
  if (allocator.bounds == Bounds::Exact && heap.ledger.locate(address).state() == Block::State::Live)
    heap.ledger.set_flag(address, kHoldsBlocks);
  count_allocation(call, allocator, address, size);
  return true;
}

void check_heap_block_was_not_lent(const Call& call, const Block& block) {
  if (mpi_call.encloses(call.caller()) || gpu_call.encloses(call.caller()) || !call.can_report()) return;
  for (RuntimeAllocator* lender = first_runtime_allocator(); lender != nullptr; lender = lender->next) {
    if (lender->bounds != Bounds::Exact) continue;
    if (const Block lent = win_block(call, *lender, block.address); lent.is_live())
      report_wrong_allocator(call, *lender, lent);
  }
}

}  // namespace whofreed
