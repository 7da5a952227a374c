#include "hooks/gpu/copies.h"

#include "hooks/gpu/structures.h"
#include "shim/buffers/check.h"

namespace whofreed::gpu {
namespace {

// The source or the target of a box of bytes.
struct End {
  uintptr_t pointer;
  Space space;
  size_t pitch = 0;
  size_t rows = 0;  // in a slice
  Triple position{};

  [[nodiscard]] uintptr_t at(size_t x, size_t y, size_t z) const {
    return pointer + position.x + x + (position.y + y + (position.z + z) * rows) * pitch;
  }
};

End end_of(const RuntimeEnd& end, Space space) {
  return {end.array == 0 ? end.memory.pointer : 0, space, end.memory.pitch, end.memory.rows, end.position};
}

End end_of(const DriverMemory& memory, size_t pitch, size_t rows, Triple position) {
  if (memory.type == kHostMemory) return {memory.host, Space::Host, pitch, rows, position};
  if (memory.type == kDeviceMemory) return {memory.device, Space::Device, pitch, rows, position};
  return {memory.type == kUnifiedMemory ? memory.device : 0, Space::Any, pitch, rows, position};
}

End end_of(const DriverCopy2D::End& end) { return end_of(end.memory, end.pitch, 0, {end.x, end.y, 0}); }
End end_of(const DriverCopy3D::End& end) { return end_of(end.memory, end.pitch, end.rows, end.position); }

Space target_of(CopyKind kind, Space otherwise) {
  if (kind == kHostToHost || kind == kDeviceToHost) return Space::Host;
  return kind == kHostToDevice || kind == kDeviceToDevice ? Space::Device : otherwise;
}

Space source_of(CopyKind kind, Space otherwise) {
  if (kind == kHostToHost || kind == kHostToDevice) return Space::Host;
  return kind == kDeviceToHost || kind == kDeviceToDevice ? Space::Device : otherwise;
}

class Copy {
 public:
  Copy(const Hook& hook, Caller caller) : function_(hook.tally.function), caller_(caller) {}

  // With an array at one end the width counts elements, and so is too small but never too large.
  [[nodiscard, gnu::always_inline]] bool check(const End& to, const End& from, Triple extent) const {
    if (extent.x == 0 || extent.y == 0 || extent.z == 0) return false;
    const bool is_source_wrong = check(from, extent, Access::Read);
    return check(to, extent, Access::Write) || is_source_wrong;
  }

 private:
  [[nodiscard, gnu::always_inline]] bool check(const End& end, Triple extent, Access access) const {
    Whereabouts place;
    locate(end.pointer, end.space, place);
    Buffer buffer{end.at(0, 0, 0), end.at(extent.x, extent.y - 1, extent.z - 1), access};
    if (buffer.is_empty()) buffer.end = UINTPTR_MAX;  // a negative length
    return !plainly_fits(buffer, place) &&
           check_buffer({&function_, &caller_}, buffer, place) == Verdict::Wrong;
  }

  const Function& function_;
  Caller caller_;
};

[[gnu::noinline]] bool check_described_copy(const Copy& copy, const Signature& signature,
                                            const Arguments& arguments) {
  if (signature.runtime_3d >= 0) {
    const auto given = arguments.behind<RuntimeCopy3D>(signature.runtime_3d);
    return copy.check(end_of(given.to, target_of(given.kind, Space::Any)),
                      end_of(given.from, source_of(given.kind, Space::Any)), given.extent);
  }
  if (signature.runtime_3d_peer >= 0) {
    const auto given = arguments.behind<RuntimePeerCopy3D>(signature.runtime_3d_peer);
    return copy.check(end_of(given.to, Space::Device), end_of(given.from, Space::Device), given.extent);
  }
  if (signature.driver_2d >= 0) {
    const auto given = arguments.behind<DriverCopy2D>(signature.driver_2d);
    return copy.check(end_of(given.to), end_of(given.from), {given.width, given.height, 1});
  }
  const auto given = arguments.behind<DriverCopy3D>(signature.driver_3d);
  return copy.check(end_of(given.to), end_of(given.from), given.extent);
}

}  // namespace

bool check_copy(const Hook& hook, const Arguments& arguments, Caller caller) {
  const Signature& signature = hook.signature;
  const Copy copy(hook, caller);
  if (signature.width < 0) return check_described_copy(copy, signature, arguments);
  const auto kind = static_cast<CopyKind>(arguments.at(signature.kind, UINT8_MAX));
  return copy.check(
      {arguments.at(signature.to), target_of(kind, hook.meaning.to), arguments.at(signature.to_pitch),
       arguments.at(signature.to_rows)},
      {arguments.at(signature.from), source_of(kind, hook.meaning.from), arguments.at(signature.from_pitch)},
      {arguments.at(signature.width) * hook.meaning.element_bytes, arguments.at(signature.height, 1),
       arguments.at(signature.depth, 1)});
}

}  // namespace whofreed::gpu
