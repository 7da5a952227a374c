#include "common/elf/mapped_file.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "common/system_calls.h"

namespace whofreed::elf {
namespace {

// `result` is that of the call that filled in `status`.
int error_for(long result, const struct stat& status) {
  if (result != 0 || S_ISREG(status.st_mode)) return static_cast<int>(-result);
  return S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
}

}  // namespace

MappedFile::MappedFile(const char* path) : error_(map(path)) {}

int MappedFile::map(const char* path) {
  // Merely opening a device can have an effect.
  struct stat status {};
  if (const int error = error_for(kernel(SYS_newfstatat, AT_FDCWD, path, &status, 0), status)) return error;
  const File file(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  if (!file.is_open()) return -file.descriptor();
  if (const int error = error_for(kernel(SYS_fstat, file.descriptor(), &status), status)) return error;
  if (status.st_size == 0) return 0;
  const long start = kernel(SYS_mmap, nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start < 0) return static_cast<int>(-start);
  start_ = reinterpret_cast<const char*>(start);
  size_ = status.st_size;
  return 0;
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) kernel(SYS_munmap, start_, size_);
}

}  // namespace whofreed::elf
