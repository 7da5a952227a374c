#include "hooks/gpu/allocations.h"

#include <algorithm>
#include <numeric>

#include "hooks/gpu/contexts.h"
#include "hooks/gpu/structures.h"
#include "shim/gpu/blocks.h"

namespace whofreed::gpu {
namespace {

// An array gives 0 for a dimension that it lacks.
template <size_t Dimensions>
size_t elements_in(const std::array<size_t, Dimensions>& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), size_t{1},
                         [](size_t product, size_t length) { return product * std::max<size_t>(length, 1); });
}

template <size_t Dimensions>
size_t bytes_in(const ArrayShape<Dimensions>& shape) {
  return elements_in(shape.lengths) * bytes_of_format(shape.format) * shape.channels;
}

}  // namespace

size_t allocated_bytes(const Signature& signature, const Arguments& arguments, bool succeeded) {
  if (signature.size >= 0) return arguments.at(signature.size);
  if (signature.array_2d >= 0) return bytes_in(arguments.behind<ArrayShape<2>>(signature.array_2d));
  if (signature.array_3d >= 0) return bytes_in(arguments.behind<ArrayShape<3>>(signature.array_3d));
  std::array lengths{arguments.at(signature.width), arguments.at(signature.height, 1),
                     arguments.at(signature.depth, 1)};
  if (signature.channels >= 0) {
    const auto [bits] = arguments.behind<Channels>(signature.channels);
    return elements_in(lengths) * std::accumulate(bits.begin(), bits.end(), 0) / 8;
  }
  if (succeeded)
    lengths[0] = signature.pitched_out >= 0 ? arguments.behind<Pitched>(signature.pitched_out).pitch
                                            : arguments.behind(signature.pitch_out);
  return lengths[0] * lengths[1] * lengths[2];
}

void enter_allocation(const Hook& hook, const State& state, Caller caller) {
  const Signature& signature = hook.signature;
  const Arguments& arguments = state.arguments;
  const uintptr_t address = signature.pointer >= 0
                                ? arguments.at(signature.pointer)
                                : arguments.behind(std::max(signature.out, signature.pitched_out));
  Vendor& vendor = hook.library->vendor();
  GpuAllocator& allocator = vendor.allocator(hook.meaning.memory);
  const size_t size = allocated_bytes(signature, arguments, true);
  const bool is_imported = signature.size < 0 && signature.width < 0 && !allocator.has_handles;
  if (address == 0 || (size == 0 && !is_imported && !allocator.has_handles)) return;
  const bool is_tracked = state.is_outermost && !(hook.meaning.is_stream_ordered && is_capturing());
  if ((!is_tracked || is_imported) && allocator.bounds != Bounds::None)
    forget_freed_blocks(vendor, address, size);
  if (!is_tracked) return;
  enter_block(Call(hook.tally.function, caller), allocator, address, size, current_place(vendor),
              hook.meaning.is_stream_ordered);
  if (signature.physical >= 0) note_mapping(vendor, address, arguments.at(signature.physical));
}

}  // namespace whofreed::gpu
