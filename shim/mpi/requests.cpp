#include "shim/mpi/requests.h"

#include <utility>

#include "shim/base/word_map.h"
#include "shim/heap/heap.h"

namespace whofreed::mpi {

constinit TransferCounts transfer_counts{};

namespace {

// A program may never wait for requests that share a handle.
constexpr uint32_t kMostWithOneHandle = 4096;

constinit WordMap chain_by_handle;
constinit Transfer* spare;

// All of these need the lock.

void adjust(std::atomic<size_t>& counter, ptrdiff_t change) {
  counter.store(counter.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
}

// It has no claim in force.
Transfer* spare_transfer() {
  return spare != nullptr ? std::exchange(spare, spare->next) : permanent<Transfer>();
}

Transfer* chain_of(uintptr_t handle) {
  return handle != 0 ? pointer_to<Transfer>(chain_by_handle.find(handle)) : nullptr;
}

// A buffer with gaps is only known to use the block of its first byte.
void claim_blocks(Transfer& transfer, const Whereabouts& place, Actor actor) {
  transfer.is_active = true;
  Claim* claim = transfer.claims.data();
  for (const Found* found : {&place.outer, &place.inner}) {
    if (found->allocator != nullptr && found->block.is_live() &&
        transfer.buffer.start - found->block.address < found->block.size)
      claim++->take(*found->allocator, found->block.address, found->block.flags, actor);
  }
}

void give_up_claims(Transfer& transfer) {
  transfer.is_active = false;
  for (Claim& claim : transfer.claims) claim.give_up();
}

void discard_chain(Transfer* chain) {
  while (chain != nullptr) {
    Transfer& transfer = *std::exchange(chain, chain->next);
    give_up_claims(transfer);
    adjust(transfer_counts.all, -1);
    if (transfer.is_oversized) adjust(transfer_counts.oversized, -1);
    transfer.next = std::exchange(spare, &transfer);
  }
}

void enter_chain(uintptr_t handle, Transfer* chain) {
  const std::optional<uint64_t> before =
      handle != 0 ? chain_by_handle.exchange(handle, address_of(chain)) : std::nullopt;
  if (!before) return discard_chain(chain);
  auto* earlier = pointer_to<Transfer>(*before);
  if (earlier != nullptr && (earlier->is_persistent || chain->is_persistent || earlier->is_oversized ||
                             earlier->followers >= kMostWithOneHandle))
    discard_chain(std::exchange(earlier, nullptr));
  chain->followers = earlier != nullptr ? earlier->followers + 1 : 0;
  while (chain->next != nullptr) chain = chain->next;
  chain->next = earlier;
}

void end_chain(uintptr_t handle, Transfer* chain) {
  chain_by_handle.store(handle, 0);
  discard_chain(chain);
}

}  // namespace

void add_transfer(Transfer*& chain, const Transfer& wanted, const Whereabouts& place) {
  const Lock lock;
  Transfer* const transfer = spare_transfer();
  if (transfer == nullptr) return;
  *transfer = wanted;
  transfer->next = std::exchange(chain, transfer);
  if (transfer->is_active) claim_blocks(*transfer, place, transfer->posted);
  adjust(transfer_counts.all, 1);
  if (transfer->is_oversized) adjust(transfer_counts.oversized, 1);
}

void discard_transfers(Transfer* chain) {
  const Lock lock;
  discard_chain(chain);
}

void check_arrival(const Transfer& receive, uint64_t bytes, const Accessor& accessor) {
  if (!receive.is_oversized) return;
  const Stride& stride = receive.stride;
  Whereabouts place;
  locate(receive.pointer, Space::Any, place);
  Buffer written{receive.buffer.start, receive.buffer.start + bytes, Access::Write};
  if (stride.element_size != 0) {
    const uint64_t elements = bytes / stride.element_size;
    written.end = elements > 0 ? stride.first_end + (elements - 1) * stride.extent : written.start;
    if (bytes % stride.element_size != 0 && stride.was_guard_intact)
      written.end = std::max(written.end, std::min(end_of_overrun(place.outer), receive.buffer.end));
  }
  // A block that has been freed meanwhile is a finding already.
  if (written.is_empty() || written.end > receive.buffer.end ||
      (place.outer.allocator != nullptr && place.outer.block.is_freed()))
    return;
  check_buffer(accessor, written, place);
}

void begin_request(uintptr_t handle, Transfer* chain) {
  const Lock lock;
  enter_chain(handle, chain);
}

[[gnu::flatten]] void begin_sound_request(uintptr_t handle, const Glance& glance, Actor posted) {
  const Lock lock;
  Transfer* const transfer = spare_transfer();
  if (transfer == nullptr) return;
  // Only a persistent or oversized one needs the other fields.
  transfer->is_persistent = transfer->is_oversized = false;
  transfer->is_active = true;
  transfer->next = nullptr;
  transfer->claims[0].take(heap, glance.block, glance.flags, posted);
  adjust(transfer_counts.all, 1);
  enter_chain(handle, transfer);
}

void start_request(uintptr_t handle, const Function& function, Caller caller) {
  // No other thread may use a persistent request meanwhile, and its handle is its own.
  Transfer* transfer = (Lock(), chain_of(handle));
  if (transfer == nullptr || !transfer->is_persistent) return;
  const Actor actor = Call(function, caller).actor();
  for (; transfer != nullptr; transfer = transfer->next) {
    Whereabouts place;
    locate(transfer->pointer, Space::Any, place);
    const auto is_freed = [](const Found& found) {
      return found.allocator != nullptr && found.block.is_freed();
    };
    if (is_freed(place.outer) || is_freed(place.inner))
      check_buffer({&function, &caller}, transfer->buffer, place);
    const Lock lock;
    give_up_claims(*transfer);
    claim_blocks(*transfer, place, actor);
  }
}

void check_request_arrival(uintptr_t handle, uint64_t bytes) {
  // Once the library has let go of the handle, another thread may be given it.
  Transfer receive{};
  if (const Lock lock; const Transfer* chain = chain_of(handle)) receive = *chain;
  check_arrival(receive, bytes, {.earlier = receive.posted});
}

[[gnu::flatten]] void complete_request(uintptr_t handle) {
  const Lock lock;
  Transfer* const chain = chain_of(handle);
  if (chain == nullptr) return;
  if (!chain->is_persistent) return end_chain(handle, chain);
  for (Transfer* each = chain; each != nullptr; each = each->next) give_up_claims(*each);
}

void free_request(uintptr_t handle) {
  const Lock lock;
  if (Transfer* const chain = chain_of(handle)) end_chain(handle, chain);
}

bool is_oversized_receive(uintptr_t handle) {
  const Lock lock;
  const Transfer* chain = chain_of(handle);
  return chain != nullptr && chain->is_oversized && chain->is_active;
}

}  // namespace whofreed::mpi
