#pragma once

#include <sys/mman.h>
#include <sys/stat.h>

#include <span>

#include "shim/base/kernel.h"
#include "shim/base/memory.h"

namespace whofreed {

// A whole file, read-only. Empty if it cannot be read.
class MappedFile {
 public:
  explicit MappedFile(const File& file) {
    struct stat status {};
    if (kernel(SYS_fstat, file.descriptor(), &status) != 0) return;
    start_ = address_of(map_memory(status.st_size, PROT_READ, MAP_PRIVATE, file.descriptor()));
    if (start_ != 0) size_ = status.st_size;
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() {
    if (start_ != 0) unmap_pages(pointer_to(start_), size_);
  }

  [[nodiscard]] uintptr_t start() const { return start_; }

  // Empty if the range is not inside the file.
  template <typename T>
  [[nodiscard]] std::span<const T> array(uint64_t offset, uint64_t bytes) const {
    if (offset > size_ || bytes > size_ - offset) return {};
    return {pointer_to<T>(start_ + offset), bytes / sizeof(T)};
  }

 private:
  uintptr_t start_ = 0;
  size_t size_ = 0;
};

}  // namespace whofreed
