#pragma once

#include <algorithm>

#include "shim/heap/allocate.h"
#include "shim/heap/release.h"

namespace whofreed {

// `pointer` is not null.
void* reallocate_slow(const Call& call, void* pointer, size_t size);

[[gnu::always_inline]] inline void* reallocate(const Call& call, void* pointer, size_t size) {
  if (pointer == nullptr) return allocate(call, {size});
  const Ledger::CommonSlot slot = heap.ledger.common_slot(address_of(pointer));
  if (size == 0 || !slot || !slot.is_plain(label_for({}, Source::Mimalloc)) ||
      guarded_span(size) == guarded_span(slot.size())) {
    return reallocate_slow(call, pointer, size);
  }
  // If another thread frees the block meanwhile, it is still readable, and the release reports it.
  const size_t kept = std::min(size, slot.size());
  void* moved = allocate(call, {size});
  if (moved == nullptr) return nullptr;
  libc_memcpy(moved, pointer, kept);
  release(call, pointer, {});
  return moved;
}

}  // namespace whofreed
