#include "shim/leaks/touched_pages.h"

#include <sys/ioctl.h>

#include "shim/base/memory.h"
#include "shim/base/proc_files.h"

namespace whofreed::leaks {
namespace {

constexpr size_t kPagesAtOnce = 4096;

enum class PageState : uint8_t { Untouched, Resident, Elsewhere };

// The kernel's pm_scan_arg and page_region, which older headers lack.
struct PageQuery {
  static constexpr uint64_t kOfFile = 1U << 2;
  static constexpr uint64_t kPresent = 1U << 3;
  static constexpr uint64_t kSwapped = 1U << 4;
  static constexpr uint64_t kSharedZeros = 1U << 5;
  struct Answer {
    AddressRange pages;
    uint64_t categories;
  };

  uint64_t size = sizeof(PageQuery);
  uint64_t flags = 0;
  AddressRange pages;
  uint64_t walked_to = 0;
  Answer* answers;
  uint64_t answer_limit;
  uint64_t page_limit = 0;
  uint64_t inverted;
  uint64_t all_of;
  uint64_t any_of = kPresent | kSwapped;
  uint64_t returned = kSwapped;
};

size_t page_count(AddressRange pages) { return std::min(pages.size() / kPageSize, kPagesAtOnce); }

// Gives how many runs the next `count` pages make, as far as there is room.
template <typename StateOf>
long gather_runs(AddressRange& pages, size_t count, std::span<PageRun> room, StateOf state_of) {
  size_t used = 0;
  for (size_t index = 0; index < count && used < room.size(); ++index, pages.start += kPageSize) {
    const PageState state = state_of(index);
    if (state == PageState::Untouched) continue;
    const PageRun page{{pages.start, pages.start + kPageSize}, state == PageState::Resident};
    if (used > 0 && room[used - 1].end == page.start && room[used - 1].is_resident == page.is_resident) {
      room[used - 1].end = page.end;
    } else {
      room[used++] = page;
    }
  }
  return static_cast<long>(used);
}

long ask_residence(AddressRange& pages, std::span<PageRun> room) {
  std::array<uint8_t, kPagesAtOnce> states;
  const size_t count = page_count(pages);
  if (kernel(SYS_mincore, pages.start, count * kPageSize, states.data()) != 0) return -1;
  return gather_runs(pages, count, room, [&](size_t index) {
    if ((states[index] & 1) == 0) return PageState::Untouched;
    // Of a file that the process may not write, every page passes for resident, even past its end.
    return is_readable(pages.start) ? PageState::Resident : PageState::Elsewhere;
  });
}

}  // namespace

TouchedPages::TouchedPages() : page_map_("/proc/thread-self/pagemap", O_RDONLY) {
  if (!page_map_.is_open()) {
    // Pages in swap would pass for untouched.
    way_ =
        labelled_number("/proc/thread-self/status", "VmSwap:").value_or(0) == 0 ? Way::Residence : Way::None;
    return;
  }
  AddressRange first_page{0, kPageSize};
  if (std::array<PageRun, 1> room; query(first_page, false, room) < 0) way_ = Way::PageMap;
}

std::span<PageRun> TouchedPages::take_runs(AddressRange& pages, bool is_shared, std::span<PageRun> room) {
  long count = -1;
  if (way_ == Way::Query) count = query(pages, is_shared, room);
  if (way_ == Way::PageMap) count = read_page_map(pages, is_shared, room);
  if (way_ == Way::Residence) count = ask_residence(pages, room);
  if (count >= 0) return room.first(count);
  way_ = Way::None;
  pages = {};
  return {};
}

long TouchedPages::query(AddressRange& pages, bool is_shared, std::span<PageRun> room) const {
  std::array<PageQuery::Answer, kRunsAtOnce> answers;
  const uint64_t unwanted = PageQuery::kSharedZeros | (is_shared ? 0 : PageQuery::kOfFile);
  PageQuery question{.pages = pages,
                     .answers = answers.data(),
                     .answer_limit = room.size(),
                     .inverted = unwanted,
                     .all_of = unwanted};
  const long count = kernel(SYS_ioctl, page_map_.descriptor(), _IOWR('f', 16, PageQuery), &question);
  for (long index = 0; index < count; ++index)
    room[index] = {answers[index].pages, answers[index].categories == 0};
  pages.start = question.walked_to;
  return count;
}

long TouchedPages::read_page_map(AddressRange& pages, bool is_shared, std::span<PageRun> room) const {
  constexpr uint64_t kPresent = uint64_t{1} << 63;
  constexpr uint64_t kSwapped = uint64_t{1} << 62;
  constexpr uint64_t kOfFile = uint64_t{1} << 61;
  std::array<uint64_t, kPagesAtOnce> entries;
  const long bytes = kernel(SYS_pread64, page_map_.descriptor(), entries.data(),
                            page_count(pages) * sizeof(uint64_t), pages.start / kPageSize * sizeof(uint64_t));
  if (bytes <= 0) return -1;
  return gather_runs(pages, bytes / sizeof(uint64_t), room, [&](size_t index) {
    const uint64_t entry = entries[index];
    if ((entry & (kPresent | kSwapped)) == 0 || ((entry & kOfFile) != 0 && !is_shared))
      return PageState::Untouched;
    return (entry & kPresent) != 0 ? PageState::Resident : PageState::Elsewhere;
  });
}

}  // namespace whofreed::leaks
