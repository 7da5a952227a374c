// The shim's structures and numbers against a vendor's headers. Compiling is the test.
#pragma once

#include <cstddef>
#include <utility>

#include "hooks/gpu/structures.h"
#include "shim/gpu/statuses.h"

#define SAME_MEMBER(Ours, ours, Theirs, theirs)                     \
  static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs) && \
                kSameSize<decltype(std::declval<Ours>().ours), decltype(std::declval<Theirs>().theirs)>)

namespace whofreed::gpu {

template <typename Ours, typename Theirs>
constexpr bool kSameSize = sizeof(Ours) == sizeof(Theirs);

template <typename... Statuses>
constexpr std::array<int, sizeof...(Statuses)> numbers(Statuses... statuses) {
  return {static_cast<int>(statuses)...};
}

template <typename Extent, typename Position, typename PitchedPointer, typename Format, typename Copy>
struct RuntimeLayouts {
  SAME_MEMBER(Triple, x, Extent, width);
  SAME_MEMBER(Triple, y, Extent, height);
  SAME_MEMBER(Triple, z, Extent, depth);
  SAME_MEMBER(Triple, x, Position, x);
  SAME_MEMBER(Triple, y, Position, y);
  SAME_MEMBER(Triple, z, Position, z);
  SAME_MEMBER(Pitched, pointer, PitchedPointer, ptr);
  SAME_MEMBER(Pitched, pitch, PitchedPointer, pitch);
  SAME_MEMBER(Pitched, rows, PitchedPointer, ysize);
  static_assert(offsetof(Format, x) == 0 && offsetof(Format, w) + sizeof(int) == sizeof(Channels));

  SAME_MEMBER(RuntimeCopy3D, from.array, Copy, srcArray);
  SAME_MEMBER(RuntimeCopy3D, from.position, Copy, srcPos);
  SAME_MEMBER(RuntimeCopy3D, from.memory, Copy, srcPtr);
  SAME_MEMBER(RuntimeCopy3D, to.array, Copy, dstArray);
  SAME_MEMBER(RuntimeCopy3D, to.position, Copy, dstPos);
  SAME_MEMBER(RuntimeCopy3D, to.memory, Copy, dstPtr);
  SAME_MEMBER(RuntimeCopy3D, extent, Copy, extent);
  SAME_MEMBER(RuntimeCopy3D, kind, Copy, kind);
  static_assert(sizeof(RuntimeCopy3D) <= sizeof(Copy));
};

template <typename Flat, typename Deep>
struct ArrayLayouts {
  static_assert(offsetof(Flat, Width) == 0 && offsetof(Flat, Height) == 8);
  SAME_MEMBER(ArrayShape<2>, format, Flat, Format);
  SAME_MEMBER(ArrayShape<2>, channels, Flat, NumChannels);
  static_assert(offsetof(Deep, Width) == 0 && offsetof(Deep, Height) == 8 && offsetof(Deep, Depth) == 16);
  SAME_MEMBER(ArrayShape<3>, format, Deep, Format);
  SAME_MEMBER(ArrayShape<3>, channels, Deep, NumChannels);
};

template <typename... Formats>
constexpr auto bytes_of(Formats... formats) {
  return numbers(bytes_of_format(formats)...);
}

}  // namespace whofreed::gpu
