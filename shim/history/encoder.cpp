#include "shim/history/encoder.h"

#include <bit>

#include "shim/history/names.h"

namespace whofreed::history {
namespace {

constexpr size_t kLongestDefinition = 16 + kMaxAllocatorName + kMaxFunctionName;  // without its frames

SizeForm put_size(size_t size, size_t expected, Output& out) {
  if (size == expected) return SizeForm::Expected;
  if (size > UINT16_MAX) {
    out.number(size);
    return SizeForm::Number;
  }
  out.low_bytes(size, size > UINT8_MAX ? 2 : 1);
  return size > UINT8_MAX ? SizeForm::TwoBytes : SizeForm::OneByte;
}

}  // namespace

void Encoder::restart(uint64_t time, Output& out) {
  out.byte(tag_of(Note::Restart));
  out.number(time_ = std::max(time, time_));
  thread_ = last_site_ = expected_site_ = site_count_ = action_count_ = event_count_ = 0;
  recent_[kRecentEvents - 1] = {};
  stacks_.restart();
  needs_restart_ = false;
}

void Encoder::begin(uint64_t time, Output& out) {
  restart(time, out);
  for (size_t number = 0; number < balances_.size() && allocator_name(number) != nullptr; ++number) {
    out.byte(tag_of(Note::Balance));
    out.text(allocator_name(number), kMaxAllocatorName);
    out.number(zigzag(balances_[number]));
  }
}

bool Encoder::is_site_of(uint32_t index, const Event& event) const {
  if (index >= site_count_ || sites_[index].id != event.actor.site) return false;
  const Action& action = actions_[sites_[index].action];
  return action.allocator == event.allocator && action.change == event.change;
}

uint16_t Encoder::define_action(const Event& event, Output& out) {
  const Function* function = sites.function(event.actor.site);
  for (uint32_t index = 0; index < action_count_; ++index) {
    const Action& known = actions_[index];
    if (known.function == function && known.allocator == event.allocator && known.change == event.change)
      return static_cast<uint16_t>(index);
  }
  const uint8_t number = number_of_allocator(event.allocator->name);
  actions_[action_count_] = {event.allocator, function, event.change, number};
  out.byte(tag_of(Note::Action));
  out.byte(static_cast<uint8_t>(event.change) | (event.allocator->has_handles ? kHasHandles : 0));
  out.text(allocator_name(number), kMaxAllocatorName);
  out.text(function != nullptr ? function->name : "", kMaxFunctionName);
  return static_cast<uint16_t>(action_count_++);
}

[[gnu::noinline]] bool Encoder::define_site(const Event& event, Output& out, uintptr_t end) {
  const CitedStack stack = cite_frames(event.actor.site, frames_);
  if (out.next + kLongestDefinition + stack.frames.size() * StackEncoder::kLongestFrame + kLongestEvent > end)
    return false;
  if (site_count_ == kMaxSites || action_count_ == kMaxActions ||
      stacks_.frame_count() + stack.frames.size() > kMaxFrames)
    restart(event.time, out);
  const uint16_t action = define_action(event, out);
  out.byte(tag_of(Note::Site));
  out.byte(static_cast<uint8_t>(action));
  out.number(stack.frames.size() << 1 | (stack.is_truncated ? 1 : 0));
  stacks_.put(stack.frames, out);
  const Recent& previous = recent_[(event_count_ - 1) % kRecentEvents];
  sites_[site_count_] = {event.actor.site, action, static_cast<uint16_t>(site_count_), previous.address,
                         previous.size};
  expected_site_ = site_count_++;
  return true;
}

[[gnu::always_inline]] inline AddressForm Encoder::put_address(uintptr_t address, const Site& site,
                                                               size_t& expected_size, Output& out) {
  uint8_t& guess = recent_by_address_[table_index(address, kRecentIndexBits)];
  const Recent& recent = recent_[guess];
  const auto between = static_cast<uint8_t>(event_count_ - 1 - guess);
  guess = static_cast<uint8_t>(event_count_);
  if (recent.address == address && between < event_count_) {
    expected_size = recent.size;
    if (between == 0) return AddressForm::Previous;
    out.byte(between);
    return AddressForm::Recent;
  }
  const uint64_t difference = address - site.address;
  const uint64_t steps = zigzag(static_cast<int64_t>(difference) >> kStepBits);
  if (difference % (1U << kStepBits) == 0 && steps <= UINT32_MAX) {
    const size_t count = (std::bit_width(steps | 1) + 7) / 8;
    out.low_bytes(steps, count);
    return static_cast<AddressForm>(count);
  }
  if (zigzag(difference) <= UINT32_MAX) {
    out.number(zigzag(difference));
    return AddressForm::Distance;
  }
  out.low_bytes(address, kAddressBytes);
  return AddressForm::Whole;
}

[[gnu::always_inline]] inline void Encoder::put_event(const Event& event, uint32_t index, Output& out) {
  if (event.actor.thread != thread_) [[unlikely]] {
    out.byte(tag_of(Note::Thread));
    out.number(thread_ = event.actor.thread);
  }
  const uintptr_t tag = out.next++;
  const size_t site_bytes = index == expected_site_ ? 0 : 1 + static_cast<size_t>(index > UINT8_MAX);
  out.low_bytes(index, site_bytes);
  Site& site = sites_[index];
  size_t expected_size = site.size;
  const AddressForm address_form = put_address(event.address, site, expected_size, out);
  const SizeForm size_form = put_size(event.size, expected_size, out);
  const uint64_t wait = std::max(event.time, time_) - time_;
  wait > UINT8_MAX ? out.number(wait) : out.byte(static_cast<uint8_t>(wait));
  store(tag, static_cast<uint8_t>((site_bytes + 1) | static_cast<size_t>(address_form) << kAddressFormShift |
                                  static_cast<size_t>(size_form) << kSizeFormShift |
                                  (wait > UINT8_MAX ? kLongWait : 0)));

  time_ += wait;
  site.address = event.address;
  site.size = event.size;
  recent_[event_count_++ % kRecentEvents] = {event.address, event.size};
  sites_[last_site_].successor = static_cast<uint16_t>(index);
  last_site_ = index;
  expected_site_ = site.successor;
  balances_[actions_[site.action].allocator_number] += begins_life(event.change) ? event.size : -event.size;
}

bool Encoder::put(const Event& event, Output& out, uintptr_t end) {
  if (out.next + kLongestEvent > end) return false;
  if (needs_restart_) [[unlikely]] {
    restart(event.time, out);
  }
  uint32_t index = expected_site_;
  if (!is_site_of(index, event)) {
    const uint64_t key = uint64_t{event.actor.site} << 3 | static_cast<uint8_t>(event.change);
    uint16_t& guess = site_by_id_[table_index(key, kIndexBits)];
    if (!is_site_of(guess, event)) {
      if (!define_site(event, out, end)) return false;
      guess = static_cast<uint16_t>(expected_site_);
    }
    index = guess;
  }
  put_event(event, index, out);
  return true;
}

}  // namespace whofreed::history
