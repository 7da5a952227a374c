// What `<<<>>>` leaves with a runtime until the kernel's stub fetches it. Include the runtime's header first.
#pragma once

namespace stand_in {

template <typename Stream>
struct LaunchConfiguration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  Stream stream = nullptr;

  void fetch(dim3* out_grid, dim3* out_block, size_t* out_shared_bytes, Stream* out_stream) const {
    *out_grid = grid;
    *out_block = block;
    *out_shared_bytes = shared_bytes;
    *out_stream = stream;
  }
};

// What a compiler registers for each file of kernels.
struct FatBinaryWrapper {
  int magic;
  int version;
  const char* image;
};

}  // namespace stand_in
