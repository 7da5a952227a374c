#include "shim/heap/quarantine.h"

#include <algorithm>
#include <atomic>
#include <bit>

namespace whofreed {
namespace {

constexpr uint64_t kFirstEntries = 128;
constexpr uint64_t kFewestEntries = 4096;
constexpr uint64_t kMostEntries = uint64_t{1} << 22;
constexpr uint64_t kCapPerEntry = 8192;  // so a larger cap also keeps more small blocks
constexpr size_t kGrantStep = size_t{32} << 10;

constexpr uint64_t kFirstReadAllowance = uint64_t{16} << 20;
constexpr uint64_t kReadAllowancePerFree = 64;

constinit uint64_t cap;
alignas(64) constinit std::atomic<uint64_t> all_granted;
constinit std::atomic<uint64_t> holders;  // with a share of more than one step

}  // namespace

void Quarantine::set_cap(uint64_t bytes) {
  cap = bytes;
  keep_only(nullptr);
}

void Quarantine::keep_only(Quarantine* quarantine) {
  all_granted = quarantine != nullptr ? quarantine->granted_ : 0;
  holders = all_granted > kGrantStep ? 1 : 0;
}

bool Quarantine::is_crowded() { return all_granted.load(std::memory_order_relaxed) > cap / 4 * 3; }

void Quarantine::prepare() {
  const uint64_t entries = std::bit_floor(std::clamp(cap / kCapPerEntry, kFewestEntries, kMostEntries));
  small_.entries = static_cast<Entry*>(cap > 0 ? map_pages(2 * entries * sizeof(Entry)) : nullptr);
  if (small_.entries == nullptr) return;
  large_.entries = small_.entries + entries;
  largest_mask_ = entries - 1;
  small_.mask = large_.mask = kFirstEntries - 1;
  length_limit_ = std::min<uint64_t>(cap / 2, UINT32_MAX);
}

Quarantine::Entry::Coverage Quarantine::coverage_for(size_t length) {
  if (length <= kSmallLength) return Entry::kWhole;
  const uint64_t allowance = kFirstReadAllowance + kReadAllowancePerFree * (small_.added + large_.added);
  if (long_bytes_read_ + length > allowance) return Entry::kHead;
  long_bytes_read_ += length;
  return Entry::kWhole;
}

void Quarantine::Ring::grow() {
  // Each entry is in both halves until the mask says which counts, so a reader never meets a gap.
  std::copy_n(entries, mask + 1, entries + mask + 1);
  std::atomic_ref(mask).store(2 * mask + 1, std::memory_order_release);
}

void Quarantine::regrant(size_t wanted) {
  if (is_crowded())
    wanted = std::min(wanted, std::max(granted_, cap / (holders.load(std::memory_order_relaxed) + 1)));
  uint64_t total = all_granted.load(std::memory_order_relaxed);
  size_t share = 0;
  do {
    share = std::min(round_up(wanted, kGrantStep), (cap - (total - granted_)) / 2);
    if (share == granted_) return;
  } while (!all_granted.compare_exchange_weak(total, total - granted_ + share, std::memory_order_relaxed));
  if ((share > kGrantStep) != (granted_ > kGrantStep)) share > kGrantStep ? ++holders : --holders;
  granted_ = share;
}

}  // namespace whofreed
