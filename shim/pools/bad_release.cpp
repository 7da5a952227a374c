#include "shim/pools/bad_release.h"

#include <algorithm>

#include "shim/pools/chunks.h"
#include "shim/pools/own_heap.h"
#include "shim/pools/sight.h"
#include "shim/tracking/bad_free.h"

namespace whofreed {
namespace {

bool is_plain_live_block(const Block& block) { return block.is_live() && (block.flags & kHoldsBlocks) == 0; }

trace::Severity severity_for(bool is_certain) {
  return is_certain ? trace::Severity::Error : trace::Severity::Note;
}

Ruling ruling_for(bool is_certain) { return is_certain ? Ruling::Refuse : Ruling::Allow; }

// `rule` finds what the pool's ledgers know of the pointer. Each answer has a function, which ends in a
// report or in a reason for none.
class Judge {
 public:
  // `has_run` says that the function has run, and has not declined the pointer.
  Judge(const Call& call, const PoolCall& pool_call, bool has_run)
      : call_(call),
        pool_call_(pool_call),
        entry_(*pool_call.entry),
        pool_(*entry_.pool),
        address_(pool_call.block),
        has_run_(has_run) {}

  Ruling rule() {
    const Allocator* freed_in = nullptr;
    for (Allocator& level : pool_.levels()) {
      const Block block = level.ledger.find(address_);
      if (is_plain_live_block(block)) return of_another_instance(level, block);
      if (block.is_freed() && !is_given_up(block)) freed_in = &level;
    }
    if (freed_in != nullptr) return freed_before(*freed_in);
    if (is_block_in_another_argument()) return unseen();
    for (Allocator& level : pool_.levels()) {
      const Block block = level.ledger.containing(address_);
      if (block.is_live() && block.address == address_) return of_another_instance(level, block);
      if (is_plain_live_block(block)) return report(level, {}, is_own_operator(entry_));
    }
    return outside_its_blocks();
  }

 private:
  Ruling of_another_instance(const Allocator& level, const Block& block) {
    const uintptr_t owner = pool_.instances.address_of_id(block.label.qualifier);
    // The pool object has been moved, as by a vector that grew.
    if (heap.ledger.containing(owner).is_freed()) return Ruling::Allow;
    if (may_yet_decline()) return Ruling::Undecided;
    const bool is_certain = are_all_allocations_seen(pool_);
    BadFree evidence(trace::Kind::MismatchedFree, call_, level, address_);
    evidence.add_block(pool_.with_size(block));
    evidence.finding.detail = trace::Detail::WrongInstance;
    evidence.finding.given = pool_call_.instance;
    evidence.finding.expected = owner;
    evidence.finding.severity = severity_for(is_certain);
    evidence.record();
    return ruling_for(is_certain);
  }

  Ruling freed_before(const Allocator& level) {
    if (pool_.shared_addresses.find(address_).is_known()) return Ruling::Allow;
    const Block block = level.ledger.find(address_);
    const bool is_doubted =
        pool_.traits.is_heap && pool_.sees_all() && may_be_reused_unseen(call_, entry_, block);
    return report(level, pool_.with_size(block), is_doubted);
  }

  Ruling outside_its_blocks() {
    // A module's own allocator may have entry points beyond the standard ones.
    if (pool_.traits.is_heap && !heap.ledger.containing(address_).is_known())
      return is_on_stack() ? report(pool_.all_levels[0], {}) : unseen();
    if (pool_.traits.passes_foreign || pool_.traits.inlining == pools::Inlining::Some) return Ruling::Allow;
    if (may_yet_decline()) return Ruling::Undecided;
    const Found home = pool_.traits.has_handles ? Found{} : live_block_elsewhere(address_, &pool_);
    const bool could_be_a_slot = home.allocator != nullptr || !is_on_stack();
    // Some pools fill their free list by freeing each slot.
    if (could_be_a_slot && sees_allocations() && !pool_.instances.at(pool_call_.instance).has_allocated)
      return Ruling::Allow;
    return home.block.address == address_ && is_plain_live_block(home.block) ? of_another_allocator(home)
                                                                             : of_nobody(home);
  }

  Ruling of_another_allocator(const Found& owner) {
    // A wrapper will pass it on to its owner.
    if (!has_run_) return Ruling::Undecided;
    if (!sees_allocations() || (pool_.hands_out_chunks && may_be_inlined())) return unseen();
    report_wrong_allocator(call_, *owner.allocator, owner.block);
    return Ruling::Allow;
  }

  Ruling of_nobody(const Found& home) {
    // What was passed on has been judged by its own allocator.
    if (has_run_ && !pool_call_.has_status) return Ruling::Allow;
    if (!sees_allocations()) return unseen();
    const bool may_be_its = is_near_known_blocks() || (home.allocator != nullptr && !is_on_stack());
    const bool is_doubted = may_be_its && may_be_inlined();
    const Ruling ruling = report(pool_.all_levels[0], {}, is_doubted);
    return is_doubted && !pool_.traits.is_heap ? unseen() : ruling;
  }

  Ruling report(const Allocator& level, const Block& known, bool is_doubted = false) {
    // Nobody asked for a module's own allocator to be watched, so once it is known to be half seen it is left
    // in peace.
    if (pool_.traits.is_heap && !pool_.sees_all()) return unseen();
    const bool is_certain = !is_doubted && are_all_allocations_seen(pool_);
    report_bad_free(call_, level, address_, known, severity_for(is_certain),
                    pool_.earlier_lives.find(address_));
    return pool_.traits.is_heap && !is_certain ? unseen() : ruling_for(is_certain);
  }

  // The pointer is taken to come from an allocation that was not seen.
  Ruling unseen() {
    pool_.misses_allocations = true;
    entry_.count(&trace::Hook::unknown_frees);
    return Ruling::Allow;
  }

  [[nodiscard]] bool may_yet_decline() const { return pool_call_.has_status && !has_run_; }
  [[nodiscard]] bool sees_allocations() const { return pool_.has_hooked_alloc && pool_.sees_all(); }

  // A private allocator's helpers may be inlined, even if it is not.
  [[nodiscard]] bool may_be_inlined() const {
    return pool_.has_private_alloc || !are_all_allocations_seen(pool_);
  }

  [[nodiscard]] bool is_on_stack() const {
    return call_.workspace().walker.stack_contains(pool_call_.caller, address_);
  }

  // Once its chunk has ended, the address may be that of a block which the pool never cut.
  [[nodiscard]] bool is_given_up(const Block& block) const {
    return (block.flags & kChunkEnded) != 0 &&
           (pool_.traits.is_heap || is_plain_live_block(live_block_elsewhere(address_, &pool_).block));
  }

  // The description may be wrong, or the compiler may have dropped an argument of a static function. One good
  // free rules out both.
  [[nodiscard]] bool is_block_in_another_argument() const {
    if (has_run_ || pool_.has_freed || pool_.traits.passes_foreign) return false;
    const uint32_t instance = pool_.instances.at(pool_call_.instance).id;
    return std::any_of(
        pool_call_.earlier_arguments.begin(), pool_call_.earlier_arguments.end(), [&](uintptr_t argument) {
          const Block block = pool_.all_levels[0].ledger.find(argument);
          return block.is_live() && (argument != pool_call_.instance || block.label.qualifier != instance);
        });
  }

  [[nodiscard]] bool is_near_known_blocks() const {
    constexpr uintptr_t kNear = uintptr_t{16} << 10;
    bool found = false;
    for (Allocator& level : pool_.levels()) {
      level.ledger.for_each_overlapping(address_ - std::min(address_, kNear), address_ + kNear,
                                        [&](const Block&) { found = true; });
    }
    return found;
  }

  const Call& call_;
  const PoolCall& pool_call_;
  const EntryPoint& entry_;
  Pool& pool_;
  uintptr_t address_;
  bool has_run_;
};

}  // namespace

Ruling judge_before_release(const Call& call, const PoolCall& pool_call) {
  return Judge(call, pool_call, false).rule();
}

void judge_after_release(const Call& call, const PoolCall& pool_call) {
  if (!call.is_nested()) Judge(call, pool_call, true).rule();
}

}  // namespace whofreed
