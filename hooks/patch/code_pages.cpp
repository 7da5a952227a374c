#include "hooks/patch/code_pages.h"

#include <sys/mman.h>

#include "shim/base/kernel.h"
#include "shim/base/memory.h"

namespace whofreed {
namespace {

// Half of what a displacement spans, which leaves the rest for the module's own data.
constexpr uintptr_t kReach = uintptr_t{1} << 30;
constexpr int kRunnable = PROT_READ | PROT_EXEC;

struct Page {
  uintptr_t start;
  size_t used;
  Page* next;
};

constinit Page* newest_page;

bool is_near(uintptr_t page, uintptr_t address) { return page + kReach - address < 2 * kReach; }

uintptr_t map_page_near(uintptr_t address) {
  // Below it first: above a program is where its break grows.
  for (const uintptr_t direction : {uintptr_t{0} - 1, uintptr_t{1}}) {
    for (uintptr_t distance = kPageSize; distance < kReach; distance += round_up(distance / 2, kPageSize)) {
      const uintptr_t hint = round_down(address, kPageSize) + direction * distance;
      const long page = kernel(SYS_mmap, hint, kPageSize, kRunnable, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (page < 0) return 0;
      if (is_near(page, address)) return page;
      kernel(SYS_munmap, page, kPageSize);
    }
  }
  return 0;
}

}  // namespace

uintptr_t reserve_code_near(uintptr_t address, size_t size) {
  Page* page = newest_page;
  while (page != nullptr && (!is_near(page->start, address) || page->used + size > kPageSize))
    page = page->next;
  if (page == nullptr) {
    page = permanent<Page>();
    if (page == nullptr || (page->start = map_page_near(address)) == 0) return 0;
    page->next = newest_page;
    newest_page = page;
  }
  page->used += size;
  return page->start + page->used - size;
}

bool write_code(uintptr_t address, std::span<const uint8_t> code) {
  const uintptr_t first = round_down(address, kPageSize);
  const size_t length = address + std::max(code.size(), sizeof(uint64_t)) - first;
  if (kernel(SYS_mprotect, first, length, kRunnable | PROT_WRITE) != 0) return false;
  if (code.size() <= sizeof(uint64_t)) {
    // In one store, so that no thread finds half a jump.
    auto word = load<uint64_t>(address);
    std::memcpy(&word, code.data(), code.size());
    store(address, word);
  } else {
    std::memcpy(pointer_to(address), code.data(), code.size());
  }
  kernel(SYS_mprotect, first, length, kRunnable);
  return true;
}

}  // namespace whofreed
