// The buffers of the calls that have not completed.
#pragma once

#include <array>

#include "shim/buffers/check.h"
#include "shim/buffers/in_flight.h"

namespace whofreed::mpi {

// Where a message of some length ends in a receive's buffer.
struct Stride {
  uint64_t element_size = 0;  // 0 if the elements have no gaps
  uint64_t extent = 0;
  uintptr_t first_end = 0;
  bool was_guard_intact = false;  // then it tells how far a part of an element has reached
};

// One buffer of one call.
struct Transfer {
  uintptr_t pointer;
  Buffer buffer;
  Stride stride;
  Actor posted;
  bool is_persistent;
  bool is_active;     // its request is pending, and claims its blocks
  bool is_oversized;  // a receive that may turn out too large for its block

  std::array<Claim, 2> claims;
  Transfer* next;  // of the same call, or with the same handle
  uint32_t followers;
};

// Puts a copy of `wanted` in front of `chain`. A call's receive comes last, and so is first in its chain.
void add_transfer(Transfer*& chain, const Transfer& wanted, const Whereabouts& place);

// For a chain that no request has.
void discard_transfers(Transfer* chain);

// Reports it if a message of `bytes` has overrun the block of an oversized receive.
void check_arrival(const Transfer& receive, uint64_t bytes, const Accessor& accessor);

// The library may give one handle to many requests that were complete at once. They then end together.
void begin_request(uintptr_t handle, Transfer* chain);

// The same, and faster, for a request with one buffer that fits its heap block.
void begin_sound_request(uintptr_t handle, const Glance& glance, Actor posted);

// For a persistent request.
void start_request(uintptr_t handle, const Function& function, Caller caller);

// As check_arrival, before complete_request.
void check_request_arrival(uintptr_t handle, uint64_t bytes);

void complete_request(uintptr_t handle);

void free_request(uintptr_t handle);

struct TransferCounts {
  std::atomic<size_t> all;
  std::atomic<size_t> oversized;
};

extern TransferCounts transfer_counts;

// Lock-free, so that calls which complete requests can be left alone when they do not matter.
inline bool has_requests() { return transfer_counts.all.load(std::memory_order_relaxed) != 0; }
inline bool has_oversized_receives() {
  return transfer_counts.oversized.load(std::memory_order_relaxed) != 0;
}

bool is_oversized_receive(uintptr_t handle);

}  // namespace whofreed::mpi
