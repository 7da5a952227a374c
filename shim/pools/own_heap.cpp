#include "shim/pools/own_heap.h"

#include <algorithm>

#include "shim/tracking/bad_free.h"

namespace whofreed {
namespace {

constexpr size_t kFingerprintBytes = 64;

// The system takes longer than this to unmap or protect a page.
constexpr uint64_t kQuickCallCycles = 512;

// Even a short block may have gone back to the system, but it costs a system call to ask.
uint32_t fingerprint(const Block& block, bool may_be_gone) {
  const size_t length = std::min(block.size, kFingerprintBytes);
  if (may_be_gone && !ReadablePages().contains(block.address, length)) return 0;
  uint64_t hash = 0;
  for (size_t offset = 0; offset + sizeof hash <= length; offset += sizeof hash)
    hash = fold_product(hash + load(block.address + offset), kGoldenRatio);
  return static_cast<uint32_t>(hash);
}

// Whether the instruction at `site` names an entry point in its own module, which the compiler thus did not
// inline there.
bool is_direct_call_in_module(SiteId site) {
  std::array<trace::Frame, 1> caller;
  if (sites.frames(site, caller).empty()) return false;
  bool found = false;
  aside([&] {
    const trace::Frame target = trace::Frame::of(caller[0].module(), call_target(caller[0].address() + 1));
    for (const EntryPoint* entry = first_entry_point(); entry != nullptr; entry = entry->next)
      found |= entry->place.bits != 0 && entry->place.bits == target.bits;
  });
  return found;
}

}  // namespace

bool is_own_operator(const EntryPoint& entry) {
  return entry.pool->traits.is_heap && entry.symbol.starts_with("_Z");
}

void check_own_heap_release(const Call& call, const PoolCall& pool_call) {
  Pool& pool = *pool_call.entry->pool;
  const Block& block = pool_call.released;
  const Allocator& level = pool.all_levels[pool_call.level];
  if (pool.sees_all() && (level.ledger.find(block.address).flags & kChunkEnded) == 0) {
    const bool may_be_gone = cycle_count() - pool_call.began_at > kQuickCallCycles;
    pool.remarks.store(block.address, fingerprint(block, may_be_gone));
  }
  const auto allocated = static_cast<Family>(block.label.family);
  const Family released = pool_call.entry->family;
  if (allocated == released || allocated == Family::Any || released == Family::Any || call.is_nested() ||
      !pool.tells_arrays_apart || pool.forwards_arrays) {
    return;
  }
  BadFree evidence(trace::Kind::MismatchedFree, call, level, block.address);
  evidence.add_block(block);
  evidence.finding.detail = trace::Detail::WrongFamily;
  evidence.record();
}

// A block that has changed since its free was probably allocated again. For an operator it takes a plain call
// to one to show otherwise.
bool may_be_reused_unseen(const Call& call, const EntryPoint& entry, const Block& block) {
  if (entry.pool->remarks.find(block.address) != fingerprint(block, true)) return true;
  const std::array sites_involved{call.actor().site, block.freed.site, block.allocated.site};
  return is_own_operator(entry) && entry.pool->has_private_alloc &&
         std::none_of(sites_involved.begin(), sites_involved.end(), is_direct_call_in_module);
}

}  // namespace whofreed
