#include "shim/pools/pool_call.h"

#include <new>

#include "shim/buffers/in_flight.h"
#include "shim/pools/bad_release.h"
#include "shim/pools/chunks.h"
#include "shim/pools/own_heap.h"
#include "shim/pools/running_calls.h"
#include "shim/process/start.h"
#include "shim/record/process_record.h"

namespace whofreed {
namespace {

using trace::PoolRole;

// How far a wrapper's header may move the address that an inner call of the same pool gave.
constexpr uintptr_t kLongestHeader = 256;

Label label_for(const PoolCall& pool_call, const Instance& instance) {
  return {.family = static_cast<uint8_t>(pool_call.entry->family), .qualifier = instance.id};
}

// False if the ledger has no room.
[[gnu::noinline]] bool enter_block_slow(const Call& call, const PoolCall& pool_call, const Instance& instance,
                                        uintptr_t address, bool is_settled) {
  Pool& pool = *pool_call.entry->pool;
  if (!pool.has_allocated.load(std::memory_order_relaxed)) pool.has_allocated = true;
  const size_t level = is_settled || pool.traits.has_handles
                           ? 0
                           : settle_in_chunks(call, pool, instance, address, pool_call.size);
  Ledger& ledger = pool.all_levels[level].ledger;
  const Block before = ledger.find(address);
  if (before.is_live())
    note_change(call, pool.all_levels[level], BlockChange::EndedUnseen, pool.with_size(before));
  if (before.is_live() && before.size == 0 && !pool.traits.has_handles) pool.shared_addresses.put(before);
  if (before.is_freed() && (before.flags & kChunkEnded) == 0) {
    pool.earlier_lives.put(before);
  } else {
    pool.earlier_lives.erase(address);
  }
  if (pool.traits.has_handles) pool.remarks.store(address, pool_call.size);
  const size_t size = pool.traits.has_handles ? 0 : pool_call.size;
  if (ledger.insert(address, size, size, call.actor(), label_for(pool_call, instance))) return true;
  pool.misses_allocations = true;
  note_gap(trace::kUntracked);
  return false;
}

[[gnu::always_inline]] inline void enter_block(const PoolCall& pool_call, uintptr_t address) {
  const Call call(pool_call.entry->function, pool_call.caller);
  Pool& pool = *pool_call.entry->pool;
  Instance& instance = pool.instances.at(pool_call.instance);
  const Actor actor = call.actor();
  const Ledger::Place before = pool.all_levels[0].ledger.locate(address);
  // An address that comes round again is in the chunk that it was in.
  const bool is_settled =
      before.state() == Block::State::Freed && !before.has(kChunkEnded) && pool.levels().size() == 1;
  const bool is_renewed = is_settled && !pool.traits.has_handles &&
                          Ledger::renew(before, pool.earlier_lives, address, pool_call.size, actor,
                                        label_for(pool_call, instance));
  if (!is_renewed && !enter_block_slow(call, pool_call, instance, address, is_settled)) return;
  if (!instance.has_allocated.load(std::memory_order_relaxed)) instance.has_allocated = true;
  if (pool.traits.can_reset && instance.id != 0) instance.note_block(address);
  count_allocation(call, pool.all_levels[0], address, pool_call.size);
}

[[gnu::noinline]] void note_released(const Call& call, const PoolCall& pool_call, BlockChange change) {
  const Pool& pool = *pool_call.entry->pool;
  note_change(call, pool.all_levels[pool_call.level], change, pool.with_size(pool_call.released));
}

// Wins the given block in the ledger, if it is live and this instance's.
[[gnu::always_inline]] inline bool claim_block(const Call& call, PoolCall& pool_call) {
  Pool& pool = *pool_call.entry->pool;
  const uint32_t instance = pool.instances.at(pool_call.instance).id;
  const Actor actor = call.actor();
  pool_call.site = actor.site;
  for (size_t level = pool.levels().size(); level > 0;) {
    const Ledger::Place place = pool.all_levels[level - 1].ledger.locate(pool_call.block);
    const uint32_t owner = Slot::label_in(place.status).qualifier;
    if (place.state() != Block::State::Live || (owner != instance && owner != 0 && instance != 0)) {
      --level;
    } else if (place.release(actor, !has_had_threads())) {
      new (&pool_call.released) Block(place.block(pool_call.block));
      pool_call.level = static_cast<uint8_t>(level - 1);
      return true;
    }
  }
  return false;
}

[[gnu::always_inline]] inline bool begin_release(PoolCall& pool_call) {
  const Call call(pool_call.entry->function, pool_call.caller);
  if (claim_block(call, pool_call)) [[likely]] {
    if (keeps_history()) note_released(call, pool_call, BlockChange::Free);
    report_free_in_flight(call, pool_call.entry->pool->all_levels[pool_call.level], pool_call.released);
    // A realloc may leave the block where it is.
    if ((pool_call.released.flags & kHoldsBlocks) != 0 && pool_call.entry->role == PoolRole::Free)
      end_blocks_in(call, pool_call.released);
    if (pool_call.entry->pool->traits.is_heap) pool_call.began_at = cycle_count();
    return true;
  }
  if (pool_call.outer != nullptr || call.is_nested()) return true;
  const Ruling ruling = judge_before_release(call, pool_call);
  pool_call.is_undecided = ruling == Ruling::Undecided;
  return ruling != Ruling::Refuse;
}

void undo_release(const PoolCall& pool_call) {
  if (!pool_call.released.is_live()) return;
  pool_call.entry->pool->all_levels[pool_call.level].ledger.put(pool_call.released);
  if (!keeps_history()) return;
  Call call(pool_call.entry->function, pool_call.caller);
  call.assume_site(pool_call.site);
  note_released(call, pool_call, BlockChange::Kept);
}

[[gnu::always_inline]] inline void finish_release(const PoolCall& pool_call) {
  Call call(pool_call.entry->function, pool_call.caller);
  call.assume_site(pool_call.site);
  if (pool_call.is_undecided) return judge_after_release(call, pool_call);
  Pool& pool = *pool_call.entry->pool;
  if (!pool.has_freed.load(std::memory_order_relaxed)) pool.has_freed = true;
  if (call.is_nested()) return;
  const Block& block = pool_call.released;
  count_free(pool.all_levels[pool_call.level], block.address, pool.size_of(block), block.allocated,
             call.actor(), pool_call.depth == 0 ? Handoff::Listed : Handoff::Unlisted);
  if (pool.traits.is_heap) check_own_heap_release(call, pool_call);
}

// The outer call will report its own result. Should the inner one's be something else, it is a block unseen.
void note_inner_block(const PoolCall& inner, uintptr_t block) {
  for (Allocator& level : inner.entry->pool->levels()) {
    if (level.ledger.find(block).is_freed()) level.ledger.erase(block);
  }
  inner.outer->inner_block = block;
  inner.outer->inner_size = inner.size;
}

}  // namespace

bool begin_pool_call(PoolCall& call) {
  if (!fork_page.started.load(std::memory_order_relaxed)) [[unlikely]] {
    ensure_started();
  }
  const EntryPoint& entry = *call.entry;
  call.released.state = Block::State::Unknown;
  call.is_undecided = false;
  call.inner_block = 0;
  push_running_call(call);
  if (call.outer == nullptr) {
    entry.count(&trace::Hook::calls);
  } else if (entry.family != call.outer->entry->family) {
    entry.pool->forwards_arrays = true;
  }
  if (entry.role == PoolRole::Reset) {
    end_blocks_of(Call(entry.function, call.caller), *entry.pool, entry.pool->instances.at(call.instance));
  } else if (call.block != 0 && !begin_release(call)) {
    pop_running_call(call);
    return false;
  }
  return true;
}

void end_pool_call(PoolCall& call, bool succeeded, uintptr_t block) {
  pop_running_call(call);
  const PoolRole role = call.entry->role;
  // A realloc to size 0 may be a free.
  if (role == PoolRole::Realloc && block == 0 && call.size != 0) succeeded = false;
  if (!succeeded) return undo_release(call);
  if (call.released.is_live() || call.is_undecided) finish_release(call);
  if (call.inner_block != 0 &&
      block + kLongestHeader - call.inner_block > call.inner_size + 2 * kLongestHeader) {
    call.entry->pool->misses_allocations = true;
  }
  if (block == 0) return;
  call.outer == nullptr ? enter_block(call, block) : note_inner_block(call, block);
}

void abandon_pool_call(const void* exception) {
  PoolCall* pool_call = innermost_running_call();
  if (pool_call == nullptr) return;
  undo_release(*pool_call);
  remember_thrown_call(*pool_call, Call(pool_call->entry->function, pool_call->caller).actor(), exception);
  pop_running_call(*pool_call);
}

}  // namespace whofreed
