// What the shim's mimalloc and the program's jemalloc get for mmap and munmap, so that their memory is no
// root.
#pragma once

#include <sys/types.h>

namespace whofreed::leaks {

void* claiming_mmap(void* hint, size_t size, int protection, int flags, int file, off_t offset);
int disowning_munmap(void* start, size_t size);

}  // namespace whofreed::leaks
