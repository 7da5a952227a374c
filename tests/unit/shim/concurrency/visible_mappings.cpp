// The shim maps by raw system calls. Unless ThreadSanitizer sees them, it takes pages that are mapped anew at
// an address for those that were there before.
#include <sys/mman.h>
#include <sys/syscall.h>

#include "shim/base/memory.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" long __real_syscall(long number, ...);

extern "C" long __wrap_syscall(long number, long first, long second, long third, long fourth, long fifth,
                               long sixth) {
  void* const pages = whofreed::pointer_to(first);
  if (number == SYS_munmap) return munmap(pages, second);
  if (number != SYS_mmap) return __real_syscall(number, first, second, third, fourth, fifth, sixth);
  return reinterpret_cast<long>(
      mmap(pages, second, static_cast<int>(third), static_cast<int>(fourth), static_cast<int>(fifth), sixth));
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
