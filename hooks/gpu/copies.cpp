#include "hooks/gpu/copies.h"

#include "hooks/gpu/structures.h"
#include "shim/base/first_stack.h"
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
  Copy(const Hook& hook, Caller caller, ModuleId module)
      : function_(hook.tally.function), caller_(caller), module_(module) {}

  // With an array at one end the width counts elements, and so is too small but never too large.
  [[nodiscard, gnu::always_inline]] bool check(const End& to, const End& from, Triple extent) const {
    if (extent.x == 0 || extent.y == 0 || extent.z == 0) return false;
    const bool is_source_wrong = check(from, extent, Access::Read);
    return check(to, extent, Access::Write) || is_source_wrong;
  }

 private:
  [[nodiscard, gnu::always_inline]] bool check(const End& end, Triple extent, Access access) const {
    Buffer buffer{end.at(0, 0, 0), end.at(extent.x, extent.y - 1, extent.z - 1), access};
    if (buffer.is_empty()) buffer.end = UINTPTR_MAX;  // a negative length
    const Workspace* workspace = this_thread.workspace;
    if (end.pointer == 0 || (workspace != nullptr && workspace->gpu.recent_blocks.hold(
                                                         buffer.start, buffer.end, access == Access::Read)))
      return false;
    return !is_variable(end) && check_slow(end.pointer, buffer, end.space);
  }

  // On the thread's stack or in the caller's static data, where only a pool could have a block.
  [[nodiscard, gnu::always_inline]] bool is_variable(const End& end) const {
    // glibc puts a thread's descriptor at the top of its stack. A caller far below that may be on a fiber.
    constexpr uintptr_t kNearTop = uintptr_t{256} << 10;
    if (end.space == Space::Device || first_pool() != nullptr) return false;
    const uintptr_t used = std::min(first_stack_end() - caller_.sp, thread_pointer() - caller_.sp);
    return (used < kNearTop && end.pointer - caller_.sp < used) ||
           (end.space == Space::Host && module_ != 0 && module_by_id(module_)->contains(end.pointer));
  }

  [[nodiscard, gnu::noinline]] bool check_slow(uintptr_t pointer, const Buffer& buffer, Space space) const {
    Whereabouts place;
    locate(pointer, space, place);
    if (place.outer.allocator != nullptr && this_thread.workspace != nullptr) {
      this_thread.workspace->gpu.recent_blocks.add(place.outer.allocator->ledger, place.outer.block.address,
                                                   buffer.start, buffer.access == Access::Read);
    }
    return !plainly_fits(buffer, place) &&
           check_buffer({&function_, &caller_}, buffer, place) == Verdict::Wrong;
  }

  const Function& function_;
  Caller caller_;
  ModuleId module_;  // the caller's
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

bool check_copy(const Hook& hook, const Arguments& arguments, Caller caller, ModuleId module) {
  const Signature& signature = hook.signature;
  const Copy copy(hook, caller, module);
  if (signature.width < 0) return check_described_copy(copy, signature, arguments);
  const auto kind = static_cast<CopyKind>(arguments.at(signature.kind, UINT8_MAX));
  if (signature.height < 0) [[likely]] {
    return copy.check({arguments.at(signature.to), target_of(kind, hook.meaning.to)},
                      {arguments.at(signature.from), source_of(kind, hook.meaning.from)},
                      {arguments.at(signature.width) * hook.meaning.element_bytes, 1, 1});
  }
  return copy.check(
      {arguments.at(signature.to), target_of(kind, hook.meaning.to), arguments.at(signature.to_pitch),
       arguments.at(signature.to_rows)},
      {arguments.at(signature.from), source_of(kind, hook.meaning.from), arguments.at(signature.from_pitch)},
      {arguments.at(signature.width) * hook.meaning.element_bytes, arguments.at(signature.height),
       arguments.at(signature.depth, 1)});
}

}  // namespace whofreed::gpu
