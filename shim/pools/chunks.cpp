#include "shim/pools/chunks.h"

#include "shim/heap/heap.h"
#include "shim/tracking/runtime_allocator.h"

namespace whofreed {
namespace {

constinit std::atomic<uint32_t> chunks_ended;

// Calls `visit(allocator, pool)` for every allocator whose blocks are memory.
template <typename Visit>
void for_each_allocator(Visit visit) {
  visit(heap, nullptr);
  for (RuntimeAllocator* each = first_runtime_allocator(); each != nullptr; each = each->next) {
    if (each->bounds != Bounds::None) visit(*each, nullptr);
  }
  for (Pool* pool = first_pool(); pool != nullptr; pool = pool->next) {
    if (pool->traits.has_handles || !pool->has_allocated.load(std::memory_order_relaxed)) continue;
    for (Allocator& level : pool->levels()) visit(level, pool);
  }
}

void end_block(const Call& call, const Pool& pool, Allocator& allocator, uintptr_t address) {
  const Block block = pool.with_size(allocator.ledger.release(address, call.actor()));
  note_change(call, allocator, BlockChange::EndedInBulk, block);
  if (block.is_live()) count_free(call, allocator, block, Handoff::Unlisted);
}

}  // namespace

size_t settle_in_chunks(const Call& call, Pool& pool, const Instance& instance, uintptr_t address,
                        size_t size) {
  ChunkCache::Entry found{&instance, round_down(address, kPageSize), kPageSize, 0,
                          chunks_ended.load(std::memory_order_acquire)};
  ChunkCache::Entry* cached = nullptr;
  if (!call.is_nested()) {
    auto& entries = call.workspace().chunks.entries;
    cached = &entries[fold_product(address_of(&instance), kGoldenRatio) % entries.size()];
    if (cached->instance == &instance && address - cached->start < cached->size &&
        cached->chunks_ended == found.chunks_ended) {
      return cached->level;
    }
  }
  size_t smallest = SIZE_MAX;
  for_each_allocator([&](Allocator& allocator, const Pool* owner) {
    const Block chunk = allocator.ledger.containing(address);
    if (!chunk.is_live() || (owner == &pool && chunk.label.qualifier == instance.id)) return;
    if (owner == &pool)
      found.level = std::min<uint32_t>(&allocator - pool.all_levels.data() + 1, Pool::kLevels - 1);
    if ((chunk.flags & kHoldsBlocks) == 0) allocator.ledger.set_flag(chunk.address, kHoldsBlocks);
    if (chunk.address == address && size > chunk.size / 2) pool.hands_out_chunks = true;
    if (chunk.size < smallest) {
      found.start = chunk.address;
      found.size = smallest = chunk.size;
    }
  });
  if (found.level > pool.deepest) pool.deepest = found.level;
  if (cached != nullptr) *cached = found;
  return found.level;
}

void end_blocks_in(const Call& call, const Block& chunk) {
  chunks_ended.fetch_add(1, std::memory_order_release);
  for_each_allocator([&](Allocator& allocator, const Pool* pool) {
    if (pool == nullptr) return;
    allocator.ledger.for_each_overlapping(
        chunk.address, chunk.address + std::max<size_t>(chunk.size, 1), [&](const Block& block) {
          // A chunk that starts at the same address may be the one that this was cut from.
          const bool may_be_outer =
              block.address == chunk.address && (block.flags & kHoldsBlocks) != 0 && block.size >= chunk.size;
          if (block.address < chunk.address || may_be_outer || (block.flags & kChunkEnded) != 0) return;
          if (block.is_live()) end_block(call, *pool, allocator, block.address);
          allocator.ledger.set_flag(block.address, kChunkEnded);
        });
  });
}

void end_blocks_of(const Call& call, Pool& pool, Instance& instance) {
  const auto end_if_its = [&](Allocator& level, const Block& block) {
    if (!block.is_live() || (instance.id != 0 && block.label.qualifier != instance.id)) return;
    end_block(call, pool, level, block.address);
    if ((block.flags & kHoldsBlocks) != 0) end_blocks_in(call, block);
  };
  if (instance.id == 0 || instance.is_anywhere()) {
    for (Allocator& level : pool.levels())
      level.ledger.for_each_live([&](const Block& block) { end_if_its(level, block); });
    return;
  }
  for (uintptr_t start = 0; instance.take_stretch(start);) {
    for (Allocator& level : pool.levels()) {
      level.ledger.for_each_overlapping(start, start + Instance::kStretch,
                                        [&](const Block& block) { end_if_its(level, block); });
    }
  }
}

Found live_block_elsewhere(uintptr_t address, const Pool* except) {
  Found innermost;
  for_each_allocator([&](Allocator& allocator, const Pool* pool) {
    if (pool != nullptr && pool == except) return;
    const Block block = allocator.ledger.containing(address);
    if (block.is_live() && (innermost.allocator == nullptr || block.size < innermost.block.size))
      innermost = {&allocator, block};
  });
  return innermost;
}

}  // namespace whofreed
