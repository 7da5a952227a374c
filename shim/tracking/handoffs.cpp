#include "shim/tracking/handoffs.h"

#include <atomic>

#include "shim/base/lock.h"
#include "shim/base/word_map.h"
#include "shim/heap/heap.h"
#include "shim/record/evidence.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/tracking/allocator.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {
namespace {

// An interpreter has pairs of stacks without end. Past the first limit, pairs whose innermost frames agree
// share a finding. Past the second, only the owners' counters grow.
constexpr size_t kExactPairs = 2048;
constexpr size_t kAllPairs = 8192;
// A pair of stacks gets a further finding for each pair of threads, until there are this many of those. A job
// has a trace for every rank, so a rank has fewer.
constexpr size_t kFurtherFindings = 512;
constexpr size_t kFurtherFindingsOfRank = 64;

// A busier pair is counted in batches, of which a kill loses the last. Pairs that share a batch rarely swap
// it.
constexpr uint64_t kCountedAtOnce = 10000;
constexpr uint64_t kBatchOdds = 64;

// A value holds the finding, and above it a digest of the first two threads.
constinit WordMap exact_pairs;
constinit WordMap rough_pairs;
constinit std::atomic<bool> is_full;
// By the first finding of the same stacks, and the digest of other threads.
constinit WordMap further_findings;
constinit std::atomic<bool> has_all_further;
alignas(64) constinit std::atomic<uint64_t> pool_handoffs;

uint64_t pair_key(uint32_t allocated, uint32_t freed) {
  return uint64_t{allocated} << 32 | freed | uint64_t{1} << 63;
}
uint64_t rough_key(SiteId allocated, SiteId freed) {
  return pair_key(sites.neighbourhood(allocated), sites.neighbourhood(freed));
}
uint32_t digest(ThreadId owner, ThreadId freer) { return owner << 16 ^ owner >> 16 ^ freer; }

uint64_t with_threads(uint64_t finding, Actor allocated, Actor freed) {
  return uint64_t{digest(allocated.thread, freed.thread)} << 32 | static_cast<trace::Ref>(finding);
}

uint64_t first_with_stacks(Actor allocated, Actor freed) {
  const uint64_t exact = exact_pairs.find(pair_key(allocated.site, freed.site));
  return exact != 0 ? exact : rough_pairs.find(rough_key(allocated.site, freed.site));
}

// Gives the finding, or null if these stacks or threads are to get a new one.
trace::Finding* count_repeat(Actor allocated, Actor freed) {
  const uint64_t first = first_with_stacks(allocated, freed);
  if (first == 0) return nullptr;
  const uint64_t key = with_threads(first, allocated, freed);
  const uint64_t own = key == first ? first : further_findings.find(key);
  if (own == 0 && !has_all_further && !is_full) return nullptr;
  auto& finding = record_at<trace::Finding>(static_cast<trace::Ref>(own != 0 ? own : first));
  add_to(finding.count, 1);
  if (own == 0) std::atomic_ref(finding.detail).store(trace::Detail::ManyThreads, std::memory_order_relaxed);
  return &finding;
}

// When a pool fails, its latest cross-thread frees are the first suspects.
void note_latest(trace::Finding& finding, const Allocator& pool, uintptr_t address, Actor allocated,
                 Actor freed) {
  if (pool.has_handles) address = handle_in(address);
  std::atomic_ref(finding.latest_owner).store(allocated.thread, std::memory_order_relaxed);
  std::atomic_ref(finding.latest_freer).store(freed.thread, std::memory_order_relaxed);
  std::atomic_ref(finding.latest_address).store(address, std::memory_order_relaxed);
  std::atomic_ref(finding.latest_order)
      .store(pool_handoffs.fetch_add(1, std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

// MPI's progress threads would fill a clean rank's trace, and a GPU runtime has no name to tell it by once it
// is linked in and stripped.
bool is_runtimes_own(const Allocator& allocator, Actor allocated, Actor freed) {
  return is_mpis_thread(allocated.thread) || is_mpis_thread(freed.thread) ||
         ((mpi_call.function() != nullptr || gpu_call.function() != nullptr) && &allocator == &heap);
}

trace::Ref write_finding(const Allocator& allocator, const Block& block) {
  Evidence evidence(trace::Kind::CrossThreadFree, allocator, block.address);
  if (allocator.is_pool)
    note_latest(evidence.finding, allocator, block.address, block.allocated, block.freed);
  evidence.finding.severity = trace::Severity::Note;
  evidence.finding.owner_frees = sites.owner_frees(block.allocated.site);
  evidence.add_block(block);
  return evidence.write();
}

void write_further(const Allocator& allocator, const Block& block, uint64_t first) {
  const trace::Ref ref = write_finding(allocator, block);
  const size_t most = process_record().rank >= 0 ? kFurtherFindingsOfRank : kFurtherFindings;
  const bool is_kept =
      ref != 0 && further_findings.store(with_threads(first, block.allocated, block.freed), ref);
  if (!is_kept || further_findings.size() >= most) has_all_further = true;
}

void write_first(const Allocator& allocator, const Block& block) {
  const trace::Ref ref = write_finding(allocator, block);
  const uint64_t value = with_threads(ref, block.allocated, block.freed);
  if (ref != 0 && exact_pairs.size() < kExactPairs) {
    exact_pairs.store(pair_key(block.allocated.site, block.freed.site), value);
  } else if (ref != 0) {
    rough_pairs.store(rough_key(block.allocated.site, block.freed.site), value);
  }
  if (ref == 0 || exact_pairs.size() + rough_pairs.size() >= kAllPairs) {
    is_full = true;
    note_gap(trace::kHandoffsFull);
  }
}

}  // namespace

void count_handoff(const Allocator& allocator, uintptr_t address, size_t size, Actor allocated, Actor freed,
                   Handoff handoff) {
  auto& batches = this_thread.workspace->handoffs;
  HandoffBatch& batch = batches[pair_key(allocated.site + allocated.thread, freed.site) * kGoldenRatio /
                                (UINT64_MAX / batches.size() + 1)];
  if (batch.add(allocated, freed.site, size)) [[likely]] {
    return;
  }
  trace::Thread* owner = counters_of(allocated.thread);
  if (owner == nullptr) return;
  add_to(owner->freed_by_others, 1);
  add_to(owner->bytes_freed_by_others, size);
  if (handoff == Handoff::Unlisted || (handoff == Handoff::ListedOutsidePools && this_thread.pool_depth > 0))
    return;
  if (is_runtimes_own(allocator, allocated, freed)) return;
  if (trace::Finding* finding = count_repeat(allocated, freed)) {
    if (allocator.is_pool) return note_latest(*finding, allocator, address, allocated, freed);
    const uint64_t count = std::atomic_ref(finding->count).load(std::memory_order_relaxed);
    if (count > kCountedAtOnce && count % kBatchOdds == 0)
      batch.start(allocated, freed.site, *owner, *finding);
    return;
  }
  if (is_full) return;
  aside([&] {
    if (count_repeat(allocated, freed) != nullptr) return;
    const Block block{.address = address,
                      .size = size,
                      .state = Block::State::Freed,
                      .allocated = allocated,
                      .freed = freed};
    const uint64_t first = first_with_stacks(allocated, freed);
    first != 0 ? write_further(allocator, block, first) : write_first(allocator, block);
  });
}

void settle_handoffs() {
  for (Workspace* workspace = first_workspace(); workspace != nullptr; workspace = workspace->next) {
    for (HandoffBatch& batch : workspace->handoffs) batch.flush();
  }
  update_owner_frees();
}

void update_owner_frees() {
  exact_pairs.update_each([](uint64_t key, uint64_t value) {
    const auto allocated = static_cast<SiteId>(key << 1 >> 33);
    record_at<trace::Finding>(static_cast<trace::Ref>(value)).owner_frees = sites.owner_frees(allocated);
    return value;
  });
}

void reset_handoffs() {
  exact_pairs.clear();
  rough_pairs.clear();
  further_findings.clear();
  is_full = false;
  has_all_further = false;
  if (this_thread.workspace != nullptr) {
    for (HandoffBatch& batch : this_thread.workspace->handoffs) batch.drop();
  }
}

}  // namespace whofreed
