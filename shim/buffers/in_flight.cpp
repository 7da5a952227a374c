#include "shim/buffers/in_flight.h"

#include <optional>
#include <utility>

#include "shim/base/word_map.h"
#include "shim/record/process_record.h"
#include "shim/tracking/bad_free.h"

namespace whofreed {
namespace {

constinit WordMap latest_by_address;
constinit std::atomic<int> enforcing_pid;

}  // namespace

void Claim::take(Allocator& allocator, uintptr_t block, uint8_t flags, Actor posted) {
  const std::optional<uint64_t> before = latest_by_address.exchange(block, address_of(this));
  if (!before) return;
  auto* const latest = pointer_to<Claim>(*before);
  allocator_ = &allocator;
  block_ = block;
  posted_ = posted;
  previous_ = nullptr;
  next_ = latest;
  if (latest != nullptr) latest->previous_ = this;
  // The flag stays after the request, since a buffer is usually used again.
  if ((flags & kInFlight) == 0) allocator.ledger.set_flag(block_, kInFlight);
}

void Claim::unlink() {
  allocator_ = nullptr;
  if (next_ != nullptr) next_->previous_ = previous_;
  if (previous_ != nullptr) {
    previous_->next_ = next_;
  } else {
    latest_by_address.store(block_, address_of(next_));
  }
}

void enforce_claims(bool on) {
  // A function that could not be patched may complete requests.
  enforcing_pid = on && (process_record().gaps & trace::kMpiUnhooked) == 0 ? fork_page.pid.load() : 0;
}

bool report_claimed_block(const Call& call, const Allocator& allocator, const Block& block) {
  if (enforcing_pid != fork_page.pid || !call.can_report()) return false;
  std::optional<Actor> posted;
  {
    const Lock lock;
    for (auto* claim = pointer_to<Claim>(latest_by_address.find(block.address)); claim != nullptr;) {
      Claim& each = *std::exchange(claim, claim->next_);
      if (each.allocator_ != &allocator) continue;
      posted = each.posted_;
      each.give_up();
    }
  }
  if (!posted) return false;
  BadFree evidence(trace::Kind::FreeInFlight, call, allocator, block.address);
  evidence.add_cause(trace::Role::Call, *posted);
  evidence.add_block(block);
  evidence.record();
  return true;
}

}  // namespace whofreed
