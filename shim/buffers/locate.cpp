#include "shim/buffers/locate.h"

#include "shim/heap/heap.h"

namespace whofreed {
namespace {

// A pointer into the guard bytes belongs to the block before them.
[[gnu::noinline]] Block search_heap(uintptr_t pointer) {
  Block best;
  heap.ledger.for_each_overlapping(pointer - guarded_span(0), pointer + 1, [&](const Block& block) {
    if (block.is_live() ? pointer < block.address + std::max<size_t>(span_of(block.size), 1)
                        : !best.is_live() && block.address >= best.address &&
                              (pointer < block.end() || pointer == block.address))
      best = block;
  });
  return best;
}

bool is_in_quarantine(uintptr_t block) {
  const ScanPause pause;
  bool found = false;
  for (const Workspace* workspace = first_workspace(); workspace != nullptr && !found;
       workspace = workspace->next) {
    if (workspace != this_thread.workspace && !ScanPause::is_still(*workspace)) continue;
    workspace->quarantine.for_each(
        [&](const Quarantine::Entry& entry) { found |= entry.address() == block; });
  }
  return found;
}

// Memory that the heap has given back to the system may be anybody's now.
[[gnu::noinline]] bool is_vacant_in_heap(const Block& freed, uintptr_t pointer) {
  if (backend.holds(pointer) || !is_mapped(pointer) || is_in_quarantine(freed.address)) return true;
  heap.ledger.forget_freed(freed.address);
  return false;
}

// True if it has settled the matter.
bool find_live_in_runtimes(uintptr_t pointer, Whereabouts& found) {
  for (RuntimeAllocator* each = first_runtime_allocator(); each != nullptr; each = each->next) {
    if (each->bounds == Bounds::None) continue;
    const Block block = each->ledger.containing(pointer);
    if (!block.is_live()) continue;
    if (each->bounds == Bounds::Exact) found.outer = {each, block};
    found.is_certain = sees_all_of_runtimes();
    return true;
  }
  return false;
}

bool find_freed_in_runtimes(uintptr_t pointer, bool on_device, Space space, Whereabouts& found) {
  for (RuntimeAllocator* each = first_runtime_allocator(); each != nullptr; each = each->next) {
    if (each->vacancy == nullptr || each->is_on_device != on_device) continue;
    const Block block = each->ledger.containing(pointer);
    // What the host can read is no device's memory any more.
    if (!block.is_freed() || (on_device && space == Space::Any && is_readable(pointer))) continue;
    const Vacancy vacancy = each->vacancy(*each, block, pointer);
    if (vacancy == Vacancy::Reused) continue;
    found.outer = {each, block};
    found.is_certain = vacancy == Vacancy::Certain && sees_all_of_runtimes();
    return true;
  }
  return false;
}

void find_outer(uintptr_t pointer, Space space, Whereabouts& found) {
  const bool has_runtimes = first_runtime_allocator() != nullptr;
  if (has_runtimes && (find_live_in_runtimes(pointer, found) ||
                       (space == Space::Device && find_freed_in_runtimes(pointer, true, space, found))))
    return;
  Block block = heap.ledger.find(pointer);
  if (!block.is_live()) block = search_heap(pointer);
  if (block.is_live()) {
    found.outer = {&heap, block};
    // A foreign allocator rounds sizes up, and has functions of its own that change them.
    found.is_certain = backend.pads();
    return;
  }
  if (has_runtimes && (find_freed_in_runtimes(pointer, false, space, found) ||
                       (space == Space::Any && find_freed_in_runtimes(pointer, true, space, found))))
    return;
  if (block.is_freed() && is_vacant_in_heap(block, pointer)) {
    found.outer = {&heap, block};
    found.is_certain = true;
  }
}

void find_inner(uintptr_t pointer, Whereabouts& found) {
  for (Pool* pool = first_pool(); pool != nullptr; pool = pool->next) {
    if (pool->traits.has_handles || pool->traits.is_heap ||
        !pool->has_allocated.load(std::memory_order_relaxed))
      continue;
    for (Allocator& level : pool->levels()) {
      const Block block = level.ledger.containing(pointer);
      if (!block.is_known() || (block.is_freed() && (block.flags & kChunkEnded) != 0)) continue;
      if (found.pool != nullptr && found.inner.block.size < block.size) continue;
      found.inner = {&level, block};
      found.pool = pool;
    }
  }
}

}  // namespace

void locate(uintptr_t pointer, Space space, Whereabouts& found) {
  found.outer.allocator = found.inner.allocator = nullptr;
  found.pool = nullptr;
  if (pointer < kPageSize || pointer >= kSmallHandle) return;
  find_outer(pointer, space, found);
  if (found.outer.allocator == nullptr ||
      (found.outer.block.is_live() && (found.outer.block.flags & kHoldsBlocks) != 0))
    find_inner(pointer, found);
}

}  // namespace whofreed
