#include "common/elf/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace whofreed::elf {
namespace {

int error_for(const struct stat& status) {
  if (S_ISREG(status.st_mode)) return 0;
  return S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
}

}  // namespace

MappedFile::MappedFile(const char* path) {
  const int saved_errno = errno;
  // Merely opening a device can have an effect.
  struct stat status {};
  error_ = syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0) != 0 ? errno : error_for(status);
  if (error_ == 0) {
    const long descriptor = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    error_ = descriptor < 0 ? errno : map(descriptor);
    if (descriptor >= 0) syscall(SYS_close, descriptor);
  }
  errno = saved_errno;
}

int MappedFile::map(long descriptor) {
  struct stat status {};
  if (syscall(SYS_fstat, descriptor, &status) != 0) return errno;
  if (error_for(status) != 0 || status.st_size == 0) return error_for(status);
  const long start = syscall(SYS_mmap, nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0L);
  if (start == -1) return errno;
  start_ = reinterpret_cast<const char*>(start);
  size_ = status.st_size;
  return 0;
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) syscall(SYS_munmap, start_, size_);
}

}  // namespace whofreed::elf
