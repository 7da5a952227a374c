// The vendors' structures that the hooks read, under our names. Tests compare them with the headers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace whofreed::gpu {

// cudaMemcpyKind, hipMemcpyKind
enum CopyKind : int { kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice };

// CUmemorytype
enum MemoryType : int { kHostMemory = 1, kDeviceMemory, kArrayMemory, kUnifiedMemory };

// CUdevice_attribute, cudaDeviceAttr
inline constexpr int kComputeCapabilityMajor = 75;
inline constexpr int kComputeCapabilityMinor = 76;

// cudaPos, cudaExtent
struct Triple {
  size_t x;
  size_t y;
  size_t z;
};

// cudaPitchedPtr
struct Pitched {
  uintptr_t pointer;
  size_t pitch;
  size_t width;
  size_t rows;
};

// cudaChannelFormatDesc
struct Channels {
  std::array<int, 4> bits;
};

// CUDA_ARRAY_DESCRIPTOR, CUDA_ARRAY3D_DESCRIPTOR
template <size_t Dimensions>
struct ArrayShape {
  std::array<size_t, Dimensions> lengths;
  int format;
  unsigned channels;
};

// CUarray_format. Packed and compressed ones count as bytes.
constexpr size_t bytes_of_format(int format) {
  if (format == 0x02 || format == 0x09 || format == 0x10) return 2;
  return format == 0x03 || format == 0x0a || format == 0x20 ? 4 : 1;
}

struct RuntimeEnd {
  uintptr_t array;
  Triple position;
  Pitched memory;
};

// cudaMemcpy3DParms
struct RuntimeCopy3D {
  RuntimeEnd from;
  RuntimeEnd to;
  Triple extent;
  CopyKind kind;
};

// cudaMemcpy3DPeerParms
struct RuntimePeerCopy3D {
  RuntimeEnd from;
  int from_device;
  RuntimeEnd to;
  int to_device;
  Triple extent;
};

struct DriverMemory {
  MemoryType type;
  uintptr_t host;
  uintptr_t device;
  uintptr_t array;
};

// CUDA_MEMCPY2D
struct DriverCopy2D {
  struct End {
    size_t x;
    size_t y;
    DriverMemory memory;
    size_t pitch;
  };
  End from;
  End to;
  size_t width;
  size_t height;
};

// CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER
struct DriverCopy3D {
  struct End {
    Triple position;
    size_t level;
    DriverMemory memory;
    uintptr_t context;
    size_t pitch;
    size_t rows;
  };
  End from;
  End to;
  Triple extent;
};

}  // namespace whofreed::gpu
