// The watched functions of CUDA's runtime, its driver and HIP.
#pragma once

#include <span>
#include <string_view>

#include "hooks/patch/parameters.h"
#include "shim/buffers/locate.h"
#include "shim/gpu/release.h"

namespace whofreed::gpu {

enum Api : uint8_t {
  kCudaRuntime = 1U << 0,
  kCudaDriver = 1U << 1,
  kHip = 1U << 2,
};

// Beside kCudaDriver. Before version 3.2 the function took addresses and sizes of 32 bits, and the driver
// still has that form under the name without _v2. It is left alone.
inline constexpr unsigned kOnceNarrow = 1U << 3;
inline constexpr int kFirstWideVersion = 3020;

enum class Action : uint8_t {
  Other,
  Launch,
  Copy,
  Allocate,
  Release,
  Reveal,  // hands out an address that is no block of its own
  Reset,
  SetDevice,
  CreateContext,
  SetContext,
  DestroyContext,
  RetainPrimary,
  ReleasePrimary,
  BeginCapture,
  EndCapture,
  // These have to be seen inside other calls too.
  Name,
  Register,  // as Name, with no status
  LookUp,
};

constexpr bool is_about_contexts(Action action) {
  return action >= Action::Reset && action <= Action::EndCapture;
}
constexpr bool always_matters(Action action) { return action >= Action::Name; }
constexpr bool changes_blocks(Action action) {
  return action == Action::Allocate || action == Action::Release;
}
// Whether anything is left to do after the call, apart from its time and status.
constexpr bool has_results(Action action) { return action > Action::Copy; }
// The others are the compiler's and the runtime's business: they are neither timed nor reported.
constexpr bool is_programs_work(Action action) { return action < Action::Register; }

struct Meaning {
  Action action{};
  trace::GpuWork work{};
  Memory memory{};
  ReleaseRule release;
  bool is_stream_ordered = false;
  bool is_probe = false;  // programs call it to find out whether it works
  Space to = Space::Any;
  Space from = Space::Any;
  uint8_t element_bytes = 1;
};

struct Row {
  // After cuda, cu or hip. Leading underscores go before those.
  std::string_view name;
  unsigned apis;
  Meaning meaning;
  std::string_view parameters{};  // as far as they matter
  std::string_view mangled{};     // where some version declares it as C++
};

struct Signature {
  Position out = -1;      // where a new block's address or a new handle is put
  Position pointer = -1;  // a block's address, or a handle, that is given
  Position size = -1;
  Position pitch_out = -1;
  Position pitched_out = -1;  // a cudaPitchedPtr
  Position width = -1;
  Position height = -1;
  Position depth = -1;
  Position channels = -1;  // a cudaChannelFormatDesc
  Position array_2d = -1;  // a CUDA_ARRAY_DESCRIPTOR
  Position array_3d = -1;  // a CUDA_ARRAY3D_DESCRIPTOR
  Position physical = -1;

  Position to = -1;
  Position to_pitch = -1;
  Position to_rows = -1;  // in a slice
  Position from = -1;
  Position from_pitch = -1;
  Position kind = -1;             // a cudaMemcpyKind
  Position runtime_3d = -1;       // a cudaMemcpy3DParms
  Position runtime_3d_peer = -1;  // a cudaMemcpy3DPeerParms
  Position driver_2d = -1;        // a CUDA_MEMCPY2D
  Position driver_3d = -1;        // a CUDA_MEMCPY3D or CUDA_MEMCPY3D_PEER

  Position device = -1;
  Position kernel = -1;  // also a module, whose code a new handle inherits
  Position name = -1;
  Position image = -1;
  Position version = -1;
};

std::span<const Row> rows();

Signature signature_of(const Row& row);

}  // namespace whofreed::gpu
