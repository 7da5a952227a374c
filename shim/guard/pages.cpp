#include "shim/guard/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/ledger/ledger.h"
#include "shim/process/settings.h"

namespace whofreed {
namespace {

// The program goes on after an overflow, and the fence takes what it writes.
constexpr size_t kLongFence = size_t{256} << 10;
constexpr size_t kMostRegions = size_t{1} << 18;
constexpr size_t kDefaultMapCount = 65530;

// What the regions use of one thing that can run out.
struct Budget {
  size_t limit = 0;
  size_t live = 0;
  size_t freed = 0;

  [[nodiscard]] bool has_room_for(size_t more) const { return live + freed + more <= limit; }
  // In the last quarter, each halving of what is left halves the share of blocks that is guarded. So some
  // room remains for those that come much later.
  [[nodiscard]] size_t one_in() const { return std::max<size_t>(1, limit / 2 / (limit - live + 1)); }
};

struct FreedRegion {
  uintptr_t start;
  size_t bytes;
};

// A region is a block of this ledger. Its label's qualifier is how far into the region the guarded block
// starts.
constinit Ledger regions;
constinit size_t fence;
constinit bool counts_fences;
constinit Budget region_budget;
constinit Budget byte_budget;
constinit uint64_t chosen_blocks;
constinit FreedRegion* freed_regions;  // a ring, in which region_budget.freed follow the oldest
constinit size_t oldest_freed;

size_t most_mappings() {
  std::array<char, 24> text{};
  const size_t length = File("/proc/sys/vm/max_map_count", O_RDONLY).read(text);
  size_t count = kDefaultMapCount;
  std::from_chars(text.data(), text.data() + length, count);
  return count;
}

// A live block's own bytes would be there without guarding. Its page tables would not.
size_t overhead() { return counts_fences ? 3 * kPageSize : kPageSize + kPageSize / 8; }

void unmap_region(uintptr_t start) {
  const size_t length = regions.find(start).size;
  regions.erase(start);
  unmap_pages(pointer_to(start), length);
}

// Needs the lock.
bool drop_oldest_freed() {
  if (region_budget.freed == 0) return false;
  const FreedRegion region = freed_regions[oldest_freed++ % region_budget.limit];
  --region_budget.freed;
  byte_budget.freed -= region.bytes;
  unmap_region(region.start);
  return true;
}

bool reserve_region() {
  const Lock lock;
  if (++chosen_blocks % std::max(region_budget.one_in(), byte_budget.one_in()) != 0) return false;
  while (!region_budget.has_room_for(1) || !byte_budget.has_room_for(overhead())) {
    if (!drop_oldest_freed()) return false;
  }
  ++region_budget.live;
  byte_budget.live += overhead();
  return true;
}

void return_reservation() {
  const Lock lock;
  --region_budget.live;
  byte_budget.live -= overhead();
}

uintptr_t map_region(size_t size, size_t alignment) {
  const size_t padded = round_up(std::max<size_t>(size, 1), std::min(alignment, kPageSize));
  const size_t pages = round_up(padded, kPageSize);
  const size_t length = kPageSize + pages + fence;
  const size_t spare = alignment > kPageSize ? alignment : 0;
  const uintptr_t mapped = address_of(map_memory(length + spare, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS));
  if (mapped == 0) return 0;
  const uintptr_t start = round_up(mapped + kPageSize, std::max(alignment, kPageSize)) - kPageSize;
  if (spare != 0) {
    unmap_pages(pointer_to(mapped), start - mapped);
    unmap_pages(pointer_to(start + length), mapped + spare - start);
  }
  // An empty block starts at the fence.
  const auto offset = static_cast<uint32_t>(kPageSize + pages - (size == 0 && spare == 0 ? 0 : padded));
  if (kernel(SYS_mprotect, start + kPageSize, pages, PROT_READ | PROT_WRITE) == 0 &&
      regions.insert(start, length, length, {}, {.qualifier = offset}))
    return start + offset;
  unmap_pages(pointer_to(start), length);
  return 0;
}

}  // namespace

uintptr_t GuardedRegion::pages_end() const { return end - fence; }

void prepare_guarded_pages() {
  counts_fences = is_address_space_limited();
  fence = counts_fences ? kPageSize : kLongFence;
  // A region adds two mappings. Most of those, and of a limited address space, stay the program's.
  const size_t most_regions = std::min(most_mappings() / 4, kMostRegions);
  byte_budget.limit = std::min<uint64_t>(
      {options.guard_bytes, resource_limit(RLIMIT_AS) / 32, resource_limit(RLIMIT_DATA) / 32});
  freed_regions = permanent<FreedRegion>(most_regions);
  region_budget.limit = freed_regions != nullptr ? most_regions : 0;
}

uintptr_t take_guarded_block(size_t size, size_t alignment) {
  if (size > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 4 || !reserve_region()) return 0;
  const uintptr_t block = map_region(size, std::max<size_t>(alignment, options.guard_alignment));
  if (block != 0) return block;
  // The program has used up what the kernel allows, and needs whatever can be spared.
  return_reservation();
  const Lock lock;
  while (drop_oldest_freed()) {
  }
  return 0;
}

void retire_guarded_block(uintptr_t block) {
  const GuardedRegion region = guarded_region_at(block);
  const size_t length = region.end - region.start;
  kernel(SYS_mprotect, region.start, length, PROT_NONE);
  size_t bytes = region.pages_end() - region.pages_start() - kPageSize + overhead();
  // One too large to keep loses its bytes instead of its protection.
  if (bytes > byte_budget.limit / 4 && !counts_fences) {
    clear_pages(pointer_to(region.start), length);
    bytes = std::max(overhead(), byte_budget.limit / 64);
  }
  const Lock lock;
  return_reservation();
  while (!byte_budget.has_room_for(bytes)) {
    if (!drop_oldest_freed()) return unmap_region(region.start);
  }
  freed_regions[(oldest_freed + region_budget.freed) % region_budget.limit] = {region.start, bytes};
  ++region_budget.freed;
  byte_budget.freed += bytes;
}

GuardedRegion guarded_region_at(uintptr_t address) {
  const Block region = regions.containing(address);
  return {region.address, region.end(), region.address + region.label.qualifier};
}

const Ledger& guarded_regions() { return regions; }

}  // namespace whofreed
