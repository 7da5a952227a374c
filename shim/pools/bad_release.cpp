#include "shim/pools/bad_release.h"

#include <algorithm>

#include "shim/pools/chunks.h"
#include "shim/tracking/bad_free.h"

namespace whofreed {
namespace {

using trace::Severity;

// An unknown pointer this close to known blocks may well be one of the pool's.
constexpr uintptr_t kNeighbourhood = uintptr_t{16} << 10;
constexpr size_t kFingerprintBytes = 64;

uint32_t fingerprint(const Block& block) {
  const size_t length = std::min(block.size, kFingerprintBytes);
  // A long block may have gone back to the system.
  if (block.size >= kPageSize && !ReadablePages().contains(block.address, length)) return 0;
  uint64_t hash = 0;
  for (size_t offset = 0; offset + sizeof hash <= length; offset += sizeof hash)
    hash = fold_product(hash + load(block.address + offset), kGoldenRatio);
  return static_cast<uint32_t>(hash);
}

class Judge {
 public:
  Judge(const Call& call, const PoolCall& pool_call)
      : call_(call), pool_call_(pool_call), pool_(*pool_call.entry->pool), address_(pool_call.block) {}

  // `is_after` says that the function has run, and has not declined the pointer.
  Ruling rule(bool is_after) {
    is_after_ = is_after;
    const Allocator* freed_in = nullptr;
    for (Allocator& level : pool_.levels()) {
      const Block block = level.ledger.find(address_);
      if (block.is_live() && (block.flags & kHoldsBlocks) == 0) return wrong_instance(level, block);
      if (block.is_freed() && !is_given_up(block)) freed_in = &level;
    }
    if (freed_in != nullptr) return freed_before(*freed_in);
    if (!is_after_ && !pool_.has_freed && !pool_.traits.passes_foreign && has_block_in_another_argument())
      return unseen();
    for (Allocator& level : pool_.levels()) {
      const Block block = level.ledger.containing(address_);
      if (block.is_live() && block.address == address_) return wrong_instance(level, block);
      if (block.is_live() && (block.flags & kHoldsBlocks) == 0)
        return report(level, {}, pool_.sees_all() && !is_own_operator());
    }
    return outside_its_blocks();
  }

 private:
  // Once its chunk has ended, the address may be that of a block which the pool never cut.
  [[nodiscard]] bool is_given_up(const Block& block) const {
    if ((block.flags & kChunkEnded) == 0) return false;
    if (pool_.traits.is_heap) return true;
    const Block other = live_block_elsewhere(address_, &pool_).block;
    return other.is_live() && (other.flags & kHoldsBlocks) == 0;
  }

  [[nodiscard]] bool is_own_operator() const {
    return pool_.traits.is_heap && pool_call_.entry->symbol.starts_with("_Z");
  }
  [[nodiscard]] bool is_on_stack() const {
    return call_.workspace().walker.stack_contains(pool_call_.caller, address_);
  }

  Ruling report(const Allocator& level, const Block& known, bool is_certain) {
    // Nobody asked for a module's own allocator to be watched, so once it is known to be half seen it is left
    // in peace.
    if (pool_.traits.is_heap && !pool_.sees_all()) return unseen();
    report_bad_free(call_, level, address_, known, is_certain ? Severity::Error : Severity::Note,
                    pool_.earlier_lives.find(address_));
    if (is_certain) return Ruling::Refuse;
    return pool_.traits.is_heap ? unseen() : Ruling::Allow;
  }

  // Nobody vouches that all calls of a module's own allocator are seen. A block that has changed since its
  // free was probably allocated again unseen, and operators are so often inlined that it takes a plain call
  // to one to show otherwise.
  [[nodiscard]] bool may_be_reused_unseen(const Block& block) const {
    if (!pool_.traits.is_heap) return false;
    if (pool_.remarks.find(address_) != fingerprint(block)) return true;
    const std::array sites_involved{call_.actor().site, block.freed.site, block.allocated.site};
    return is_own_operator() && pool_.may_be_inlined &&
           std::none_of(sites_involved.begin(), sites_involved.end(), is_direct_call_in_module);
  }

  Ruling freed_before(const Allocator& level) {
    if (pool_.shared_addresses.find(address_).is_known()) return Ruling::Allow;
    const Block block = level.ledger.find(address_);
    return report(level, pool_.with_size(block), pool_.sees_all() && !may_be_reused_unseen(block));
  }

  // The description may be wrong, or the compiler may have dropped an argument of a static function.
  [[nodiscard]] bool has_block_in_another_argument() const {
    const uint32_t instance = pool_.instances.at(pool_call_.instance).id;
    return std::any_of(
        pool_call_.earlier_arguments.begin(), pool_call_.earlier_arguments.end(), [&](uintptr_t argument) {
          const Block block = pool_.all_levels[0].ledger.find(argument);
          return block.is_live() && (argument != pool_call_.instance || block.label.qualifier != instance);
        });
  }

  Ruling wrong_instance(const Allocator& level, const Block& block) {
    const uintptr_t owner = pool_.instances.address_of_id(block.label.qualifier);
    // The pool object has been moved, as by a vector that grew.
    if (heap.ledger.containing(owner).is_freed()) return Ruling::Allow;
    if (pool_call_.has_status && !is_after_) return Ruling::Undecided;
    BadFree evidence(trace::Kind::MismatchedFree, call_, level, address_);
    evidence.add_block(pool_.with_size(block));
    evidence.finding.detail = trace::Detail::WrongInstance;
    evidence.finding.given = pool_call_.instance;
    evidence.finding.expected = owner;
    evidence.finding.severity = pool_.sees_all() ? Severity::Error : Severity::Note;
    evidence.record();
    return pool_.sees_all() ? Ruling::Refuse : Ruling::Allow;
  }

  [[nodiscard]] bool is_near_known_blocks() const {
    bool found = false;
    for (Allocator& level : pool_.levels()) {
      level.ledger.for_each_overlapping(address_ - std::min(address_, kNeighbourhood),
                                        address_ + kNeighbourhood, [&](const Block&) { found = true; });
    }
    return found;
  }

  Ruling outside_its_blocks() {
    // A module's own allocator may have entry points beyond the standard ones.
    if (pool_.traits.is_heap && !heap.ledger.containing(address_).is_known())
      return is_on_stack() ? report(pool_.all_levels[0], {}, true) : unseen();
    if (pool_.traits.passes_foreign || pool_.traits.is_inlined) return Ruling::Allow;
    return pool_call_.has_status && !is_after_ ? Ruling::Undecided : unknown();
  }

  Ruling unknown() {
    const Found other = pool_.traits.has_handles ? Found{} : live_block_elsewhere(address_, &pool_);
    // Some pools fill their free list by freeing each slot.
    const bool is_being_filled =
        !pool_.instances.at(pool_call_.instance).has_allocated && pool_.has_hooked_alloc && pool_.sees_all();
    if (is_being_filled && (other.allocator != nullptr || !is_on_stack())) return Ruling::Allow;
    if (other.allocator != nullptr && other.block.address == address_ &&
        (other.block.flags & kHoldsBlocks) == 0) {
      // A wrapper will pass it on to its owner.
      if (!is_after_) return Ruling::Undecided;
      if (pool_.sees_all() && pool_.has_hooked_alloc && !(pool_.may_be_inlined && pool_.hands_out_chunks)) {
        report_wrong_allocator(call_, *other.allocator, other.block);
        return Ruling::Allow;
      }
      return unseen();
    }
    // What was passed on has been judged by its own allocator.
    if (is_after_ && !pool_call_.has_status) return Ruling::Allow;
    if (!pool_.sees_all() || !pool_.has_hooked_alloc) return unseen();
    const bool may_be_its = is_near_known_blocks() || (!is_on_stack() && other.allocator != nullptr);
    const bool is_certain = !pool_.may_be_inlined || !may_be_its;
    const Ruling ruling = report(pool_.all_levels[0], {}, is_certain);
    return is_certain ? ruling : unseen();
  }

  Ruling unseen() {
    pool_.misses_allocations = true;
    pool_call_.entry->count(&trace::Hook::unknown_frees);
    return Ruling::Allow;
  }

  const Call& call_;
  const PoolCall& pool_call_;
  Pool& pool_;
  uintptr_t address_;
  bool is_after_ = false;
};

}  // namespace

Ruling judge_before_release(const Call& call, const PoolCall& pool_call) {
  return Judge(call, pool_call).rule(false);
}

void judge_after_release(const Call& call, const PoolCall& pool_call) {
  if (!call.is_nested()) Judge(call, pool_call).rule(true);
}

void check_own_heap_release(const Call& call, const PoolCall& pool_call) {
  Pool& pool = *pool_call.entry->pool;
  const Block& block = pool_call.released;
  const Allocator& level = pool.all_levels[pool_call.level];
  if ((level.ledger.find(block.address).flags & kChunkEnded) == 0) {
    pool.remarks.store(block.address, fingerprint(block));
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

}  // namespace whofreed
