#include "analyzer/history/address_watcher.h"

#include <algorithm>

namespace whofreed::report {
namespace {

// Blocks nest only a few deep: a pool's block in another's, in a chunk from a device or the heap.
constexpr size_t kMaxOpenLives = 16;

bool is_same_block(const BlockEvent& a, const BlockEvent& b) {
  return a.allocator == b.allocator && a.address == b.address && a.size == b.size;
}

// A pool may cut its blocks from a larger one of its own.
bool displaces(const BlockEvent& later, const BlockEvent& earlier) {
  const bool lies_inside = later.size < earlier.size && later.address >= earlier.address &&
                           later.address - earlier.address <= earlier.size - later.size;
  return later.allocator == earlier.allocator && !lies_inside;
}

}  // namespace

void Lives::close(const RawLife& life) {
  closed_.push_back(life);
  if (closed_.size() > limit_) closed_.pop_front();
}

void Lives::begin_life(const BlockEvent& event) {
  for (RawLife& life : open_) life.is_displaced = displaces(event, life.block());
  if (open_.size() == kMaxOpenLives) open_.front().is_displaced = true;
  for (const RawLife& life : open_) {
    if (life.is_displaced) close(life);
  }
  std::erase_if(open_, [](const RawLife& life) { return life.is_displaced; });
  if (event.time > until_) {
    ++later_count_;
  } else {
    open_.push_back({.number = ++count_, .began = event});
  }
}

void Lives::resume_life(const BlockEvent& event) {
  const auto oldest = closed_.rbegin() + static_cast<ptrdiff_t>(std::min(closed_.size(), kMaxOpenLives));
  const auto found = std::find_if(closed_.rbegin(), oldest, [&](const RawLife& life) {
    return life.ended && is_same_block(*life.ended, event);
  });
  if (found == oldest || later_count_ != 0 || open_.size() == kMaxOpenLives) return;
  open_.push_back({.number = found->number, .began = found->began, .failed_release = found->ended});
  closed_.erase(std::next(found).base());
}

void Lives::see(const BlockEvent& event) {
  if (event.change == BlockChange::Alloc) return begin_life(event);
  if (event.change == BlockChange::Kept) return resume_life(event);
  const auto found = std::find_if(open_.begin(), open_.end(),
                                  [&](const RawLife& life) { return is_same_block(life.block(), event); });
  if (found != open_.end()) {
    found->ended = event;
    close(*found);
    open_.erase(found);
  } else if (event.time <= until_) {
    close({.number = ++count_, .ended = event});
  }
}

std::vector<RawLife> Lives::kept() const {
  std::vector<RawLife> lives(closed_.begin(), closed_.end());
  lives.insert(lives.end(), open_.begin(), open_.end());
  std::sort(lives.begin(), lives.end(),
            [](const RawLife& a, const RawLife& b) { return a.number < b.number; });
  // One that is still live stays, however old it is.
  size_t surplus = lives.size() - std::min(lives.size(), limit_);
  std::erase_if(lives, [&](const RawLife& life) {
    const bool goes = surplus > 0 && (life.ended || life.is_displaced);
    surplus -= goes ? 1 : 0;
    return goes;
  });
  return lives;
}

AddressWatcher::AddressWatcher(std::vector<Lives*> watched) : watched_(std::move(watched)) {
  std::sort(watched_.begin(), watched_.end(),
            [](const Lives* a, const Lives* b) { return a->address() < b->address(); });
  for (const Lives* lives : watched_) {
    may_start_in_.set(lives->address() / kStretch % kStretches);
    may_start_in_.set((lives->address() / kStretch - 1) % kStretches);
  }
}

void AddressWatcher::see_closely(const BlockEvent& event) {
  auto next = std::partition_point(watched_.begin(), watched_.end(),
                                   [&](const Lives* lives) { return lives->address() < event.address; });
  for (; next != watched_.end() && event.holds((*next)->address()); ++next) (*next)->see(event);
}

}  // namespace whofreed::report
