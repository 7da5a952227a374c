// What the numbers mean that CUDA's runtime, its driver and HIP return. They agree where they have the same
// one. Tests compare these with their headers.
#pragma once

#include <algorithm>
#include <array>

namespace whofreed::gpu {

inline constexpr int kOutOfMemory = 2;
inline constexpr int kUnloading = 4;
inline constexpr int kInvalidContext = 201;
inline constexpr int kNotReady = 600;

// An invalid device function, image or PTX; no binary for the GPU; no PTX compiler, or too old a one.
inline constexpr std::array kNoDeviceCode{98, 200, 209, 218, 221, 222, 223};
// An illegal address, a timeout, an assert, a stack error, an illegal instruction, a misaligned address, a
// wrong address space or pc, any other fault. Each is returned by every later call.
inline constexpr std::array kKernelFaults{700, 702, 710, 714, 715, 716, 717, 718, 719};
// Not found; peer access enabled already, or not at all; the context is active; registered already.
inline constexpr std::array kAnswers{500, 704, 705, 708, 712};
// An invalid value, host pointer, device pointer, context or handle; not mapped, found or registered; the
// context is gone.
inline constexpr std::array kRejections{1, 16, 17, kInvalidContext, 400, 211, 500, 713, 709};

template <size_t Count>
constexpr bool is_among(int status, const std::array<int, Count>& statuses) {
  return std::find(statuses.begin(), statuses.end(), status) != statuses.end();
}

constexpr bool is_failure(int status) { return status != 0 && status != kUnloading && status != kNotReady; }

}  // namespace whofreed::gpu
