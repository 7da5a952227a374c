// The common case is inline, so that it is compiled for each hook's constants.
#pragma once

#include "shim/heap/steps.h"
#include "shim/leaks/new_blocks.h"
#include "shim/loader/modules.h"
#include "shim/ranks/heap_summary.h"
#include "shim/snapshots/snapshot.h"

namespace whofreed {

// allocate_small, with what else is due at this allocation. It may give a block that --guard has chosen.
void* allocate_attentively(const Call& call, Request request);

void* allocate_uncommon(const Call& call, Request request);

// Enters a block of mimalloc's in the ledger, or else gives it back and gives null.
void* enter_small(const Call& call, void* block, Request request);

// Takes on what the allocator behind the shim gave for span_of(request.size) bytes, which may be null.
void* adopt(const Call& call, void* block, Request request);

[[gnu::always_inline]] inline void* allocate_common(const Call& call, Request request) {
  const size_t span = guarded_span(request.size);
  void* block = pointer_to(call.workspace().spare_blocks.take(span));
  if (block == nullptr && (block = take_from_mimalloc(span, 0)) == nullptr) [[unlikely]] {
    return nullptr;
  }
  if (request.zeroed) libc_memset(block, 0, request.size);
  const Ledger::CommonSlot slot = heap.ledger.common_slot(address_of(block));
  if (!slot) [[unlikely]] {
    return enter_small(call, block, request);
  }
  Guard(address_of(block), request.size).write();
  slot.insert(request.size, call.actor(), label_for(request.form, Source::Mimalloc));
  count_allocation(call, heap, address_of(block), request.size);
  return block;
}

// Null if mimalloc does not serve this request.
[[gnu::always_inline]] inline void* allocate_small(const Call& call, Request request) {
  if (request.size > kLargestCommon || request.alignment != 0 || call.is_nested()) [[unlikely]] {
    return allocate_uncommon(call, request);
  }
  return allocate_common(call, request);
}

// `from_next(bytes)` asks the allocator behind the shim.
template <typename FromNext>
[[gnu::always_inline]] inline void* allocate(const Call& call, Request request, FromNext from_next) {
  void* block = nullptr;
  if (is_snapshot_requested() || is_in_loader(call.caller().pc()) || summarises_heap || has_guard_rules)
      [[unlikely]] {
    block = allocate_attentively(call, request);
  } else {
    block = allocate_small(call, request);
  }
  if (block == nullptr) [[unlikely]] {
    block = adopt(call, from_next(span_of(request.size)), request);
  }
  if (options.leaks && block != nullptr) [[unlikely]] {
    leaks::prepare_new_block(call, block, request.zeroed ? 0 : request.size);
  }
  return block;
}

[[gnu::always_inline]] inline void* allocate(const Call& call, Request request) {
  return allocate(call, request, [](size_t bytes) { return backend.next_malloc(bytes); });
}

}  // namespace whofreed
