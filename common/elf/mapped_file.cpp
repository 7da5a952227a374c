#include "common/elf/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace whofreed::elf {

MappedFile::MappedFile(const char* path) {
  const int saved_errno = errno;
  const long descriptor = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  error_ = descriptor < 0 ? errno : map(descriptor);
  if (descriptor >= 0) syscall(SYS_close, descriptor);
  errno = saved_errno;
}

int MappedFile::map(long descriptor) {
  struct stat status {};
  if (syscall(SYS_fstat, descriptor, &status) != 0) return errno;
  if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
  if (status.st_size == 0) return 0;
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
