#include "shim/gpu/release.h"

#include "shim/base/patience.h"
#include "shim/buffers/in_flight.h"
#include "shim/gpu/blocks.h"
#include "shim/gpu/statuses.h"
#include "shim/heap/heap.h"
#include "shim/pools/chunks.h"
#include "shim/tracking/bad_free.h"

namespace whofreed::gpu {
namespace {

using trace::Severity;

bool accepts(const ReleaseRule& rule, const GpuAllocator& allocator) {
  return allocator.memory == rule.own || rule.others.contains(allocator.memory);
}

// A mapping starts where its reservation does, and a registration where the program's own block does.
bool lies_over_others(Memory memory) { return memory == Memory::Mapped || memory == Memory::Registered; }

// The calls that have won their block, or are about to try, and have not returned from the runtime.
std::atomic<uint32_t>& under_way_at(uintptr_t address) {
  constexpr int kIndexBits = 8;
  static constinit std::array<std::atomic<uint32_t>, 1U << kIndexBits> counts{};
  return counts[table_index(address, kIndexBits)];
}

// Of racing frees, the runtime must reject the same ones as the ledger. Its first may take long, though.
void let_first_release_end(uintptr_t address) {
  constexpr unsigned kNaps = 5000;
  Patience(kNaps).wait_until([&] { return under_way_at(address) == 0; });
}

}  // namespace

bool Release::claim(const Call& call, GpuAllocator& allocator) {
  if (allocator.counts_references()) {
    const Lock lock;
    if (const uint64_t more = allocator.references.find(address_);
        more > 0 && allocator.ledger.find(address_).is_live()) {
      allocator.references.store(address_, more - 1);
      found_.allocator = &allocator;
      case_ = Case::Dereferenced;
      return true;
    }
  }
  found_ = {&allocator, allocator.ledger.release(address_, call.actor())};
  if (keeps_history()) note_change(call, allocator, BlockChange::Free, allocator.with_size(found_.block));
  case_ = Case::Freed;
  return found_.block.is_live();
}

void Release::begin(const Call& call, Vendor& vendor, const ReleaseRule& rule, uintptr_t address) {
  vendor_ = &vendor;
  address_ = address;
  site_ = call.actor().site;
  ++under_way_at(address);
  bool is_claimed = claim(call, vendor.allocator(rule.own));
  for (auto* other = vendor.allocators.begin(); !is_claimed && other != vendor.allocators.end(); ++other)
    is_claimed = rule.others.contains(other->memory) && claim(call, *other);
  if (!is_claimed || case_ != Case::Freed) --under_way_at(address);
  if (!is_claimed) inspect(call, rule);
  if (case_ == Case::NotLive && found_.block.is_freed()) let_first_release_end(address);
  if (case_ != Case::Freed) return;
  report_free_in_flight(call, *found_.allocator, found_.block);
  if ((found_.block.flags & kHoldsBlocks) != 0) end_blocks_in(call, found_.block);
}

// What is wrong whatever the runtime says is reported now, since the runtime may not survive it.
void Release::inspect_live_block(const Call& call, const ReleaseRule& rule, GpuAllocator& allocator,
                                 const Block& block) {
  const Found pooled = (block.flags & kHoldsBlocks) != 0 ? live_block_elsewhere(address_, nullptr) : Found{};
  const Block known = &allocator == found_.allocator ? found_.block : Block{};
  found_ = {&allocator, block};
  case_ = Case::Tolerated;
  // A registration may have outlived its memory.
  const bool may_be_stale = lies_over_others(allocator.memory) && !accepts(rule, allocator);
  if (!sees_all_of_runtimes() || may_be_stale ||
      (block.address == address_ && rule.tolerated.contains(allocator.memory)))
    return;
  case_ = Case::Reported;
  if (block.address == address_) return report_wrong_allocator(call, allocator, block);
  if (pooled.block.address == address_) return report_wrong_allocator(call, *pooled.allocator, pooled.block);
  report_bad_free(call, allocator, address_, known);
}

void Release::inspect(const Call& call, const ReleaseRule& rule) {
  case_ = Case::NotLive;
  found_ = {&vendor_->allocator(rule.own), {}};
  earlier_ = {};
  for (GpuAllocator& allocator : vendor_->allocators) {
    const Block block = accepts(rule, allocator) ? allocator.ledger.find(address_) : Block{};
    if (!block.is_freed() || found_.block.is_freed()) continue;
    found_ = {&allocator, block};
    earlier_ = allocator.earlier_lives.find(address_);
  }
  if (lies_over_others(rule.own) && found_.block.is_freed()) return;
  for (GpuAllocator& allocator : vendor_->allocators) {
    const Block block = accepts(rule, allocator) || allocator.bounds == Bounds::Exact
                            ? allocator.ledger.containing(address_)
                            : allocator.ledger.find(address_);
    if (block.is_live()) return inspect_live_block(call, rule, allocator, block);
  }
  // A handle is often the address of a heap block of the runtime's.
  if (found_.allocator->has_handles) return;
  if (const Found other = live_block_elsewhere(address_, nullptr); other.block.address == address_) {
    found_ = other;
    // A pool's first block has the address of its chunk, which the runtime may have handed out unseen.
    case_ = other.allocator->is_pool || lies_over_others(rule.own) ? Case::PerhapsForeign : Case::Foreign;
  }
}

bool Release::judge_pointer(const Call& call, int status) {
  const bool is_rejected =
      is_among(status, kRejections) && (status != kInvalidContext || found_.block.is_freed());
  // Otherwise the runtime may have handed out the address unseen.
  if (!is_rejected && (!found_.block.is_freed() || status != 0)) return false;
  report_bad_free(call, *found_.allocator, address_, found_.block,
                  is_rejected ? Severity::Error : Severity::Note, earlier_);
  return true;
}

bool Release::end(Call& call, int status) {
  call.assume_site(site_);
  const bool has_freed = !is_failure(status);
  const Severity severity = status == 0 ? Severity::Note : Severity::Error;
  switch (case_) {
    case Case::Freed:
      --under_way_at(address_);
      if (has_freed) {
        finish_block(call, own_allocator(), found_.block);
      } else {
        own_allocator().ledger.put(found_.block);
        note_change(call, own_allocator(), BlockChange::Kept, own_allocator().with_size(found_.block));
      }
      return false;
    case Case::Dereferenced:
      if (const Lock lock; !has_freed)
        own_allocator().references.store(address_, own_allocator().references.find(address_) + 1);
      return false;
    case Case::Tolerated:
      if (status != 0 && !is_among(status, kRejections)) return false;
      found_.block.address == address_
          ? report_wrong_allocator(call, *found_.allocator, found_.block, severity)
          : report_bad_free(call, *found_.allocator, address_, {}, severity);
      [[fallthrough]];
    case Case::Reported:
      if (status == 0) end_block(call, own_allocator(), found_.block.address);
      return true;
    case Case::PerhapsForeign:
      if (!is_among(status, kRejections)) return false;
      [[fallthrough]];
    case Case::Foreign:
      // A runtime that frees the block has got it from there itself.
      if (status == 0 && found_.allocator->ledger.find(address_) != found_.block) return false;
      report_wrong_allocator(call, *found_.allocator, found_.block, severity);
      return true;
    case Case::NotLive:
      break;
  }
  return judge_pointer(call, status);
}

void Release::quietly(const Call& call, Vendor& vendor, const ReleaseRule& rule, uintptr_t address) {
  for (GpuAllocator& allocator : vendor.allocators) {
    if (accepts(rule, allocator) && !allocator.counts_references() &&
        allocator.ledger.find(address).is_live())
      end_block(call, allocator, address);
  }
}

}  // namespace whofreed::gpu
