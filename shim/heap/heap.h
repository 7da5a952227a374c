// The rules of malloc, new and their relatives. A hook says what was asked, and the functions here, in
// allocate.h, release.h and reallocate.h do the rest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "shim/heap/backend.h"
#include "shim/heap/guard.h"
#include "shim/tracking/allocator.h"

namespace whofreed {

extern Allocator heap;

enum class Family : uint8_t {
  Malloc,
  New,
  NewArray,
  Any,  // made for an operator new by code outside the shim, so any release is right
};

// What an allocating and a releasing function must agree on.
struct Form {
  Family family = Family::Malloc;
  uint8_t alignment_bits = 0;  // of an aligned new or delete
};

// Small enough to be passed in registers.
struct Request {
  static constexpr uint32_t kUnservedAlignment = UINT32_MAX;  // left to the allocator behind the shim
  static constexpr uint32_t narrow(size_t alignment) {
    return std::min<size_t>(alignment, kUnservedAlignment);
  }

  size_t size;
  uint32_t alignment = 0;
  bool zeroed = false;
  Form form;
};

struct Release {
  static constexpr size_t kUnsized = std::numeric_limits<size_t>::max();
  Form form;
  size_t size = kUnsized;
};

inline Source source_of(const Block& block) { return static_cast<Source>(block.label.source); }

inline bool is_guarded(const Block& block) { return source_of(block) == Source::Guarded; }

// A program may have taken away access to the whole pages in a block, or to those of a page-aligned one.
inline bool may_be_protected(const Block& block) {
  return block.size >= kPageSize || (source_of(block) != Source::Mimalloc && block.address % kPageSize == 0);
}

// glibc keeps a block's length in the word before it, and aborts if that is damaged. A digest of it shares
// the label's qualifier with the alignment. The lowest bit is left out, since it describes the block before.
inline constexpr uint32_t kHeaderDigestMask = ~uint32_t{0xff};
inline uint32_t glibc_header_digest(uintptr_t block) {
  return static_cast<uint32_t>(fold_product(load(block - sizeof(size_t)) | 1, kGoldenRatio)) &
         kHeaderDigestMask;
}

// The bytes that belong to a block of this size, with its guard.
inline size_t span_of(size_t size) {
  // A size that nothing can serve goes on unchanged, to fail where it would have.
  return backend.pads() && size <= PTRDIFF_MAX ? guarded_span(size) : size;
}

size_t usable_size(void* pointer);

// Lets any function release the live block at `pointer`.
void accept_any_release(void* pointer);

}  // namespace whofreed
