// What the shim's mimalloc gets for mmap and munmap, so that its memory is known as the shim's.
#pragma once

#include <sys/types.h>

namespace whofreed::leaks {

void* claiming_mmap(void* hint, size_t size, int protection, int flags, int file, off_t offset);
int disowning_munmap(void* start, size_t size);

}  // namespace whofreed::leaks
