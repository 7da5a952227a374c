#include "analyzer/findings/allocators.h"

#include <array>
#include <cctype>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

struct GpuFamily {
  std::string_view name;  // follows "cuda-" or "hip-"
  std::string_view noun;
  std::string_view runtime_release;
  std::string_view driver_release;
  std::string_view hip_release;
  bool gives_handles = false;
};

constexpr std::array<GpuFamily, 9> kFamilies{{
    {"device", "a device block", "cudaFree", "cuMemFree", "hipFree"},
    {"pinned", "a pinned block", "cudaFreeHost", "cuMemFreeHost", "hipHostFree"},
    {"managed", "a managed block", "cudaFree", "cuMemFree", "hipFree"},
    {"array", "an array", "cudaFreeArray", "cuArrayDestroy", "hipFreeArray", true},
    {"registered", "a registered range", "cudaHostUnregister", "cuMemHostUnregister", "hipHostUnregister"},
    {"ipc", "an IPC mapping", "cudaIpcCloseMemHandle", "cuIpcCloseMemHandle", "hipIpcCloseMemHandle"},
    {"physical", "a physical allocation", "cuMemRelease", "cuMemRelease", "hipMemRelease", true},
    {"reserved", "an address range", "cuMemAddressFree", "cuMemAddressFree", "hipMemAddressFree"},
    {"mapped", "a mapping", "cuMemUnmap", "cuMemUnmap", "hipMemUnmap"},
}};
constexpr GpuFamily kMipmaps{"array", "an array", "cudaFreeMipmappedArray", "cuMipmappedArrayDestroy",
                             "hipFreeMipmappedArray"};

const GpuFamily* gpu_family(std::string_view allocator) {
  if (!starts_with_any(allocator, {"cuda-", "hip-"})) return nullptr;
  for (const GpuFamily& family : kFamilies) {
    if (allocator.substr(allocator.find('-') + 1) == family.name) return &family;
  }
  return nullptr;
}

bool has_prefix(std::string_view function, std::string_view prefix) {
  if (function.starts_with("__")) function.remove_prefix(2);
  return function.size() > prefix.size() && function.starts_with(prefix) &&
         std::isupper(static_cast<unsigned char>(function[prefix.size()])) != 0;
}

}  // namespace

Api api_of_allocator(std::string_view allocator) {
  if (allocator == "mpi") return Api::Mpi;
  if (gpu_family(allocator) == nullptr) return Api::None;
  return allocator.starts_with("cuda") ? Api::Cuda : Api::Hip;
}

Api api_of_function(std::string_view function) {
  if (starts_with_any(function, {"MPI_", "PMPI_"})) return Api::Mpi;
  if (has_prefix(function, "hip")) return Api::Hip;
  return has_prefix(function, "cuda") || is_driver_function(function) ? Api::Cuda : Api::None;
}

bool is_driver_function(std::string_view function) { return has_prefix(function, "cu"); }

std::string_view block_noun(std::string_view allocator) {
  const GpuFamily* family = gpu_family(allocator);
  return family != nullptr ? family->noun : "a block";
}

bool gives_handles(std::string_view allocator) {
  const GpuFamily* family = gpu_family(allocator);
  return family != nullptr && family->gives_handles;
}

std::string_view releasing_function(std::string_view allocator, std::string_view function) {
  if (allocator == "mpi") return "MPI_Free_mem";
  if (allocator == "heap") {
    if (!function.starts_with("operator new")) return "free";
    return contains(function, "[]") ? "delete[]" : "delete";
  }
  const GpuFamily* family = gpu_family(allocator);
  if (family == nullptr) return "";
  if (contains(function, "Mipmapped")) family = &kMipmaps;
  if (allocator.starts_with("hip")) return family->hip_release;
  return is_driver_function(function) ? family->driver_release : family->runtime_release;
}

}  // namespace whofreed::report
