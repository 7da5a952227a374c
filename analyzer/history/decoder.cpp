#include "analyzer/history/decoder.h"

#include <algorithm>

#include "common/options.h"

namespace whofreed::report {

using history::AddressForm;
using history::Note;
using history::SiteForm;
using history::SizeForm;
using history::tag_of;
using history::unzigzag;

uint8_t ChunkDecoder::read_allocator() {
  const std::string_view name = in_.text();
  const auto index = std::find(allocators_.begin(), allocators_.end(), name) - allocators_.begin();
  in_.check(index < history::kMaxAllocators && name.size() <= history::kMaxAllocatorName);
  if (index == std::ssize(allocators_)) allocators_.emplace_back(name);
  return static_cast<uint8_t>(index);
}

void ChunkDecoder::restart() {
  time_ = in_.number();
  earlier_sites_ += static_cast<uint32_t>(sites_.size());
  thread_ = last_site_ = expected_site_ = event_count_ = frame_count_ = 0;
  recent(0) = {};
  actions_.clear();
  sites_.clear();
  frames_.clear();
}

Balances ChunkDecoder::begin(uint32_t chunk, std::string records) {
  in_.assign(std::move(records));
  in_.check(in_.byte() == tag_of(Note::Restart));
  restart();
  chunk_ = chunk;
  earlier_sites_ = 0;
  Balances balances{};
  for (in_.check(); in_.peek() == tag_of(Note::Balance); in_.check()) {
    in_.byte();
    const uint8_t allocator = read_allocator();
    balances[allocator] += unzigzag(in_.number());
  }
  return balances;
}

void ChunkDecoder::read_action() {
  const uint8_t first = in_.byte();
  const auto change = static_cast<BlockChange>(first & ~history::kHasHandles);
  in_.check(change <= BlockChange::Kept && actions_.size() < history::kMaxActions);
  const uint8_t allocator = read_allocator();
  actions_.push_back({in_.text(), allocator, change, (first & history::kHasHandles) != 0});
}

void ChunkDecoder::read_frames(uint32_t count) {
  for (const uint32_t end = frame_count_ + count; frame_count_ < end;) {
    const uint32_t length = in_.byte();
    const uint64_t number = in_.number();
    const bool is_new = length == history::kNewFrame;
    in_.check(is_new || (length <= end - frame_count_ && number != 0 && number <= frame_count_));
    frame_count_ += is_new ? 1 : length;
    if (!on_site_) continue;
    if (is_new) frames_.push_back({(frames_.empty() ? 0 : frames_.back().bits) + unzigzag(number)});
    while (frames_.size() < frame_count_) frames_.push_back(frames_[frames_.size() - number]);
  }
}

void ChunkDecoder::read_site() {
  const uint32_t action = in_.byte();
  const uint64_t shape = in_.number();
  const uint64_t count = shape >> 1;
  in_.check(action < actions_.size() && sites_.size() < history::kMaxSites && count <= kMaxDepth &&
            frame_count_ + count <= history::kMaxFrames);
  read_frames(static_cast<uint32_t>(count));
  expected_site_ = static_cast<uint32_t>(sites_.size());
  sites_.push_back({recent(0), expected_site_, action});
  if (!on_site_) return;
  stack_.frames.assign(frames_.end() - static_cast<ptrdiff_t>(count), frames_.end());
  stack_.truncated = (shape & 1) != 0 && count > 0;
  on_site_(earlier_sites_ + expected_site_, actions_[action].function, stack_);
}

void ChunkDecoder::read_note(uint8_t tag) {
  switch (tag) {
    case tag_of(Note::Restart):
      restart();
      break;
    case tag_of(Note::Thread):
      thread_ = static_cast<uint32_t>(in_.number());
      break;
    case tag_of(Note::Action):
      read_action();
      break;
    case tag_of(Note::Site):
      read_site();
      break;
    default:
      throw DamagedChunk();
  }
  in_.check();
}

inline ChunkDecoder::Extent ChunkDecoder::read_extent(uint8_t tag, const Extent& last) {
  Extent extent = last;
  const auto form = static_cast<AddressForm>(tag >> history::kAddressFormShift & 7);
  if (form == AddressForm::Previous || form == AddressForm::Recent) {
    const auto between = static_cast<uint32_t>(in_.low_bytes(form == AddressForm::Recent ? 1 : 0));
    in_.check(between < event_count_);
    extent = recent(between);
  } else if (form <= AddressForm::Steps4) {
    extent.address += unzigzag(in_.low_bytes(static_cast<unsigned>(form))) << history::kStepBits;
  } else {
    extent.address = form == AddressForm::Whole ? in_.low_bytes(history::kAddressBytes)
                                                : extent.address + unzigzag(in_.number());
  }
  const auto size_form = static_cast<SizeForm>(tag >> history::kSizeFormShift & 3);
  const uint64_t size =
      size_form == SizeForm::Number ? in_.number() : in_.low_bytes(static_cast<unsigned>(size_form));
  if (size_form != SizeForm::Expected) extent.size = size;
  return extent;
}

bool ChunkDecoder::next(BlockEvent& event) {
  uint8_t tag = 0;
  for (;; read_note(tag)) {
    if (in_.at_end()) return false;
    tag = in_.byte();
    if (static_cast<SiteForm>(tag & 3) != SiteForm::NoEvent) break;
  }
  const unsigned site_bytes = (tag & 3U) - 1;
  const auto given = static_cast<uint32_t>(in_.low_bytes(site_bytes));
  const uint32_t index = site_bytes == 0 ? expected_site_ : given;
  in_.check(index < sites_.size());
  Site& site = sites_[index];
  site.last = read_extent(tag, site.last);
  time_ += (tag & history::kLongWait) != 0 ? in_.number() : in_.byte();
  in_.check();

  ++event_count_;
  recent(0) = site.last;
  sites_[last_site_].successor = index;
  last_site_ = index;
  expected_site_ = site.successor;
  const Action& action = actions_[site.action];
  event = {time(),  site.last.address, site.last.size, {chunk_, earlier_sites_ + index},
           thread_, action.allocator,  action.change,  action.is_handle};
  return true;
}

}  // namespace whofreed::report
