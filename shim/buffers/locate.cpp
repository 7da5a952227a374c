#include "shim/buffers/locate.h"

#include "shim/base/first_stack.h"
#include "shim/heap/heap.h"

namespace whofreed {
namespace {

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

// A pointer into the guard bytes belongs to the block before them.
bool is_live_around(const Block& block, uintptr_t pointer) {
  return block.is_live() && pointer - block.address < std::max<size_t>(span_of(block.size), 1);
}

// Of the freed blocks that have held the pointer, the one in quarantine was the last.
Block latest_freed_around(uintptr_t pointer) {
  Block best;
  bool is_latest = false;
  heap.ledger.for_each_overlapping(pointer, pointer + 1, [&](const Block& block) {
    // A later block at the same address hides an earlier one.
    if (is_latest || !block.is_freed() || heap.ledger.find(block.address) != block) return;
    is_latest = best.is_known() && is_in_quarantine(best.address);
    if (!is_latest && (block.address > best.address || is_in_quarantine(block.address))) best = block;
  });
  return best;
}

[[gnu::noinline]] Block search_heap(uintptr_t pointer) {
  Block live;
  bool has_freed = false;
  heap.ledger.for_each_overlapping(pointer - guarded_span(0), pointer + 1, [&](const Block& block) {
    has_freed |= block.is_freed();
    if (is_live_around(block, pointer) && block.address > live.address) live = block;
  });
  return live.is_known() || !has_freed ? live : latest_freed_around(pointer);
}

// Programs give the same pointers again and again, so this remembers where a pointer's block started.
std::atomic<uintptr_t>& hint_for(uintptr_t pointer) {
  constexpr int kHintBits = 10;
  static constinit std::array<std::atomic<uintptr_t>, 1 << kHintBits> starts{};
  return starts[table_index(pointer, kHintBits)];
}

Block heap_block_around(uintptr_t pointer) {
  std::atomic<uintptr_t>& hint = hint_for(pointer);
  const uintptr_t start = hint.load(std::memory_order_relaxed);
  if (const Block block = heap.ledger.find(start); block.is_live() && pointer - start < block.size)
    return block;
  Block block = heap.ledger.find(pointer);
  if (!block.is_live()) block = search_heap(pointer);
  if (block.is_live()) hint.store(block.address, std::memory_order_relaxed);
  return block;
}

// The kernel maps nothing this near below the main thread's stack.
bool is_on_main_stack(uintptr_t pointer, uintptr_t sp) {
  constexpr uintptr_t kDeepest = uintptr_t{64} << 20;
  const uintptr_t depth = first_stack_end() - sp;
  return depth < kDeepest && pointer - sp < depth;
}

bool has_blocks_in_memory(const Pool& pool) {
  return !pool.traits.has_handles && !pool.traits.is_heap &&
         pool.has_allocated.load(std::memory_order_relaxed);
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

// The program knows a freed heap block that a runtime had lent it only as the runtime's.
Found as_lent(const Block& freed, uintptr_t pointer) {
  if ((freed.flags & kHoldsBlocks) == 0) return {&heap, freed};
  for (RuntimeAllocator* each = first_runtime_allocator(); each != nullptr; each = each->next) {
    if (each->bounds != Bounds::Exact) continue;
    const Block lent = each->ledger.containing(pointer);
    if (lent.is_freed() && lent.address >= freed.address && lent.end() <= freed.end()) return {each, lent};
  }
  return {&heap, freed};
}

void find_outer(uintptr_t pointer, Space space, Whereabouts& found) {
  const bool has_runtimes = first_runtime_allocator() != nullptr;
  if (has_runtimes && (find_live_in_runtimes(pointer, found) ||
                       (space == Space::Device && find_freed_in_runtimes(pointer, true, space, found))))
    return;
  const Block block = heap_block_around(pointer);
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
    found.outer = as_lent(block, pointer);
    found.is_certain = true;
  }
}

void find_inner(uintptr_t pointer, Whereabouts& found) {
  for (Pool* pool = first_pool(); pool != nullptr; pool = pool->next) {
    if (!has_blocks_in_memory(*pool)) continue;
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

Block heap_block_under(const Block& lent) {
  const Block block = heap_block_around(lent.address);
  return block.state == lent.state && lent.end() <= block.end() ? block : Block{};
}

[[gnu::flatten]] Glance glance_at(uintptr_t pointer, size_t bytes, uintptr_t sp) {
  if (is_on_main_stack(pointer, sp)) {
    const Pool* pool = first_pool();
    while (pool != nullptr && !has_blocks_in_memory(*pool)) pool = pool->next;
    return {.is_sound = pool == nullptr};
  }
  const uintptr_t start = hint_for(pointer).load(std::memory_order_relaxed);
  const Ledger::Place place = heap.ledger.locate(start);
  if (place.state() != Block::State::Live) return {};
  const Block block = place.block(start);
  const size_t offset = pointer - start;
  const bool fits = offset < block.size && bytes <= block.size - offset;
  return {start, block.flags, fits && (block.flags & kHoldsBlocks) == 0};
}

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
