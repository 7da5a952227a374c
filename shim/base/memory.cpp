#include "shim/base/memory.h"

#include <sys/mman.h>

#include <atomic>

#include "shim/base/kernel.h"
#include "shim/base/own_pages.h"

namespace whofreed {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;
// Too small for a huge page, which a short process would not repay.
constexpr size_t kFirstRegion = size_t{1} << 20;

struct alignas(kCacheLine) Region {
  std::atomic<size_t> used;
  size_t size;
};

constinit std::atomic<Region*> current_region;

// Left to itself, the kernel would put the program's next large block right below, to run over into these
// pages. This is only a hint: far below the libraries, and as random as they are.
uintptr_t distant_place(size_t size) {
  constexpr uintptr_t kDistance = uintptr_t{256} << 30;
  constexpr uintptr_t kReach = uintptr_t{64} << 30;
  static constinit std::atomic<uintptr_t> used;
  const uintptr_t start = round_down(address_of(&used), kHugePage) - kDistance;
  if (start > address_of(&used)) return 0;
  const uintptr_t offset = used.fetch_add(round_up(size, kPageSize), std::memory_order_relaxed);
  if (offset == 0)
    kernel(SYS_mmap, start - kPageSize, kPageSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start + offset % kReach;
}

}  // namespace

void fence_off_first_thread() {
  // As long as the shortest block that glibc maps, so that it lands where that would.
  constexpr size_t kLength = size_t{128} << 10;
  kernel(SYS_mmap, 0, kLength, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

void* map_memory(size_t size, int protection, int flags, int file, uint64_t offset, uintptr_t fixed) {
  const long pages = kernel(SYS_mmap, fixed != 0 ? fixed : distant_place(size), size, protection,
                            flags | (fixed != 0 ? MAP_FIXED : 0), file, offset);
  if (pages < 0) return nullptr;
  claim_pages(pages, size);
  return pointer_to(pages);
}

void* map_pages(size_t size) {
  return map_memory(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
}

void* map_filled_pages(size_t size) {
  return map_memory(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE);
}

void unmap_pages(void* pages, size_t size) {
  disown_pages(address_of(pages), size);
  kernel(SYS_munmap, pages, size);
}

void clear_pages(void* pages, size_t size) { kernel(SYS_madvise, pages, size, MADV_DONTNEED); }

void* map_dense_pages(size_t size) {
  if (size < kHugePage) return map_pages(size);
  const uintptr_t mapped = address_of(map_pages(size + kHugePage));
  if (mapped == 0) return nullptr;
  const uintptr_t start = round_up(mapped, kHugePage);
  unmap_pages(pointer_to(mapped), start - mapped);
  unmap_pages(pointer_to(start + size), mapped + kHugePage - start);
  kernel(SYS_madvise, start, size, MADV_HUGEPAGE);
  return pointer_to(start);
}

void* map_stack(size_t size) {
  auto* pages = static_cast<char*>(map_pages(kPageSize + size));
  if (pages == nullptr) return nullptr;
  kernel(SYS_mprotect, pages, kPageSize, PROT_NONE);
  return pages + kPageSize;
}

void* permanent_memory(size_t size) {
  size = round_up(size, kCacheLine);
  if (size > kFirstRegion / 4) return map_pages(size);
  for (Region* region = current_region.load(std::memory_order_acquire);;) {
    if (region != nullptr) {
      const size_t offset = region->used.fetch_add(size, std::memory_order_relaxed);
      if (offset + size <= region->size) return pointer_to(address_of(region) + offset);
    }
    const size_t fresh_size = region == nullptr ? kFirstRegion : kHugePage;
    auto* fresh = static_cast<Region*>(map_dense_pages(fresh_size));
    if (fresh == nullptr) return nullptr;
    fresh->used.store(sizeof(Region), std::memory_order_relaxed);
    fresh->size = fresh_size;
    if (current_region.compare_exchange_strong(region, fresh, std::memory_order_acq_rel)) {
      region = fresh;
    } else {
      unmap_pages(fresh, fresh_size);
    }
  }
}

std::string_view keep_text(std::string_view text) {
  char* copy = permanent<char>(text.size() + 1);
  if (copy == nullptr) return "";
  text.copy(copy, text.size());
  return {copy, text.size()};
}

bool is_readable(uintptr_t address) {
  // rt_sigprocmask reads its set before it rejects an unknown action, and sandboxes allow it.
  constexpr size_t kSetSize = 8;
  return address >= kPageSize &&
         kernel(SYS_rt_sigprocmask, -1, round_down(address, kSetSize), nullptr, kSetSize) == -EINVAL;
}

bool is_mapped(uintptr_t address) {
  return kernel(SYS_msync, round_down(address, kPageSize), kPageSize, MS_ASYNC) != -ENOMEM;
}

}  // namespace whofreed
