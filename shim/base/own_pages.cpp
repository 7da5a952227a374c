#include "shim/base/own_pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "shim/base/kernel.h"
#include "shim/base/memory.h"

namespace whofreed {
namespace {

using Bits = std::atomic<uint64_t>;

constexpr uintptr_t kPagesPerWord = 64;
constexpr uintptr_t kPagesPerBitmap = uintptr_t{1} << 22;
constexpr size_t kBitmapBytes = kPagesPerBitmap / 8;

constinit std::array<std::atomic<Bits*>, (uintptr_t{1} << kUserAddressBits) / kPageSize / kPagesPerBitmap>
    bitmaps{};

Bits* bitmap_for(uintptr_t page) {
  const size_t index = page / kPagesPerBitmap;
  return index < bitmaps.size() ? bitmaps[index].load(std::memory_order_acquire) : nullptr;
}

// Calls `change(word, mask)` for the bits of a range.
template <typename Change>
void change_bits(uintptr_t start, size_t size, Change change) {
  const uintptr_t end = round_up(start + size, kPageSize) / kPageSize;
  for (uintptr_t page = start / kPageSize, count = 0; page < end; page += count) {
    count = std::min(end - page, kPagesPerWord - page % kPagesPerWord);
    const uint64_t ones = ~uint64_t{0} >> (kPagesPerWord - count);
    if (Bits* bitmap = bitmap_for(page))
      change(bitmap[page % kPagesPerBitmap / kPagesPerWord], ones << page % kPagesPerWord);
  }
}

void make_bitmap(std::atomic<Bits*>& link) {
  const long fresh = kernel(SYS_mmap, 0, kBitmapBytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (fresh < 0) return;
  if (Bits* none = nullptr; link.compare_exchange_strong(none, pointer_to<Bits>(fresh))) {
    claim_pages(fresh, kBitmapBytes);
  } else {
    kernel(SYS_munmap, fresh, kBitmapBytes);
  }
}

}  // namespace

void claim_pages(uintptr_t start, size_t size) {
  constexpr uintptr_t kReach = kPagesPerBitmap * kPageSize;
  for (size_t index = start / kReach; index < bitmaps.size() && index * kReach < start + size; ++index) {
    if (bitmaps[index].load(std::memory_order_acquire) == nullptr) make_bitmap(bitmaps[index]);
  }
  change_bits(start, size, [](Bits& word, uint64_t mask) { word.fetch_or(mask); });
}

void disown_pages(uintptr_t start, size_t size) {
  change_bits(start, size, [](Bits& word, uint64_t mask) { word.fetch_and(~mask); });
}

bool is_own_page(uintptr_t address) {
  const uintptr_t page = address / kPageSize;
  const Bits* bitmap = bitmap_for(page);
  return bitmap != nullptr &&
         (bitmap[page % kPagesPerBitmap / kPagesPerWord].load() >> page % kPagesPerWord & 1) != 0;
}

}  // namespace whofreed
