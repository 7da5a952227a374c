#include "shim/snapshots/census.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "shim/base/lock.h"
#include "shim/base/word_map.h"
#include "shim/heap/heap.h"
#include "shim/pools/pool.h"
#include "shim/record/catalog.h"
#include "shim/record/evidence.h"
#include "shim/record/trace_file.h"
#include "shim/tracking/runtime_allocator.h"

namespace whofreed {
namespace {

constexpr size_t kLeadersPerMeasure = 256;
constexpr size_t kLeadersOfLongRun = 16;
constexpr size_t kMostRecordedSites = 8192;
constexpr SiteId kAllSites = ~SiteId{0};

struct SiteTally {
  const char* allocator;
  Actor allocated;  // of one of its blocks
  trace::Ref record;
  trace::SiteUse use;
};

constinit WordMap tallies;
constinit size_t recorded_sites;

// In a long run, sites that come and go with the load must leave room for one that starts to grow late.
bool is_half_full() { return recorded_sites > kMostRecordedSites / 2; }

template <typename Visit>
void for_each_tally(Visit visit) {
  tallies.update_each([&](uint64_t /*key*/, uint64_t tally) {
    visit(*pointer_to<SiteTally>(tally));
    return tally;
  });
}

// Null if there is no memory.
SiteTally* tally_of(const Allocator& allocator, Actor allocated) {
  const uint64_t key = combine(address_of(allocator.name), allocated.site) | 1;
  if (const uint64_t known = tallies.find(key)) return pointer_to<SiteTally>(known);
  auto* fresh = permanent<SiteTally>();
  if (fresh == nullptr) return nullptr;
  *fresh = {allocator.name, allocated};
  return tallies.store(key, address_of(fresh)) ? fresh : nullptr;
}

template <typename SizeOf>
void count_blocks(const Allocator& allocator, SizeOf size_of) {
  SiteTally* all = nullptr;
  SiteTally* site = nullptr;
  allocator.ledger.for_each_live([&](const Block& block) {
    if (all == nullptr) all = tally_of(allocator, {kAllSites});
    if (site == nullptr || site->allocated.site != block.allocated.site)
      site = tally_of(allocator, block.allocated);
    for (SiteTally* tally : {all, site}) {
      if (tally == nullptr) continue;
      ++tally->use.latest.blocks;
      tally->use.latest.bytes += size_of(block);
    }
  });
}

void count_all_blocks() {
  count_blocks(heap, [](const Block& block) { return block.size; });
  for (RuntimeAllocator* each = first_runtime_allocator(); each != nullptr; each = each->next)
    count_blocks(*each, [&](const Block& block) { return each->with_size(block).size; });
  for (Pool* pool = first_pool(); pool != nullptr; pool = pool->next) {
    for (const Allocator& level : pool->levels())
      count_blocks(level, [&](const Block& block) { return pool->size_of(block); });
  }
}

void start_recording(SiteTally& tally) {
  const bool is_sum = tally.allocated.site == kAllSites;
  if (tally.record != 0 || (recorded_sites >= kMostRecordedSites && !is_sum)) return;
  ++recorded_sites;
  aside([&] {
    tally.use.allocator = cite_name(tally.allocator);
    if (!is_sum)
      tally.use.event =
          write_event(trace::Role::Alloc, sites.function(tally.allocated.site), tally.allocated);
    if (is_sum || tally.use.event != 0) tally.record = append(tally.use);
  });
}

// `measure(use)` is in bytes, and 0 or less for a site that does not count.
template <typename Measure>
void record_leaders(Measure measure) {
  std::array<SiteTally*, kLeadersPerMeasure + 1> leaders;
  const size_t wanted = is_half_full() ? kLeadersOfLongRun : kLeadersPerMeasure;
  size_t count = 0;
  const auto is_ahead = [&](const SiteTally* one, const SiteTally* other) {
    return measure(one->use) > measure(other->use);
  };
  for_each_tally([&](SiteTally& tally) {
    if (measure(tally.use) <= 0 || (count == wanted && !is_ahead(&tally, leaders.front()))) return;
    leaders[count++] = &tally;
    std::push_heap(leaders.begin(), leaders.begin() + count, is_ahead);
    if (count > wanted) std::pop_heap(leaders.begin(), leaders.begin() + count--, is_ahead);
  });
  for (SiteTally* tally : std::span(leaders).first(count)) start_recording(*tally);
}

int64_t growth(const trace::SiteUse& use, trace::Usage since) {
  return static_cast<int64_t>(use.latest.bytes - since.bytes);
}

}  // namespace

void take_census(bool is_first) {
  for_each_tally([](SiteTally& tally) { tally.use.previous = std::exchange(tally.use.latest, {}); });
  count_all_blocks();
  for_each_tally([&](SiteTally& tally) {
    if (is_first) tally.use.first = tally.use.previous = tally.use.latest;
    if (tally.use.latest.bytes > tally.use.previous.bytes) ++tally.use.rises;
    if (tally.allocated.site == kAllSites) start_recording(tally);
    if (tally.record == 0) return;
    auto& recorded = record_at<trace::SiteUse>(tally.record);
    tally.use.record = recorded.record;
    recorded = tally.use;
  });
  record_leaders([](const trace::SiteUse& use) { return growth(use, {}); });
  record_leaders([](const trace::SiteUse& use) { return growth(use, use.first); });
  if (!is_half_full()) record_leaders([](const trace::SiteUse& use) { return growth(use, use.previous); });
}

void reset_census() {
  tallies.clear();
  recorded_sites = 0;
}

}  // namespace whofreed
