// Whether the bytes that a call is about to touch lie in their block.
#pragma once

#include "shim/buffers/locate.h"

namespace whofreed {

enum class Access : uint8_t {
  Read,
  Write,
  Post,  // a write of as much as arrives
};

// From the first byte that is touched to just past the last.
struct Buffer {
  uintptr_t start = 0;
  uintptr_t end = 0;
  Access access{};

  [[nodiscard]] bool is_empty() const { return end <= start; }
  [[nodiscard]] bool fits(const Block& block) const { return start >= block.address && end <= block.end(); }
  [[nodiscard]] bool overlaps(const Block& block) const { return start < block.end() && end > block.address; }
};

// A call that is being made, or an earlier one if `caller` is null.
struct Accessor {
  const Function* function;
  const Caller* caller;
  Actor earlier;
};

// The common case, which needs no check_buffer.
inline bool plainly_fits(const Buffer& buffer, const Whereabouts& place) {
  const auto holds = [&](const Found& found) {
    return found.allocator == nullptr || (found.block.is_live() && buffer.fits(found.block));
  };
  return holds(place.outer) && holds(place.inner);
}

// Just past the last changed guard byte of a live heap block. 0 if there is none.
uintptr_t end_of_overrun(const Found& found);

enum class Verdict : uint8_t { Sound, Noted, Wrong };

// Reports a buffer that does not fit its block, or lies in a freed one. `place` is where its pointer is.
Verdict check_buffer(const Accessor& accessor, const Buffer& buffer, const Whereabouts& place);

}  // namespace whofreed
