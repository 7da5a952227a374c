// jemalloc's caches and tables point to most of its blocks, and its free ones are full of old pointers. None
// of that is a root, as long as every block in its memory has come through the shim.
#pragma once

namespace whofreed::leaks {

// Once, before jemalloc has mapped anything. Does nothing for another allocator, or if the program can get
// blocks from it unseen.
void claim_jemallocs_memory();

// Whether that was done, and there may be such blocks by now. Needs the lock.
bool has_claimed_roots();

}  // namespace whofreed::leaks
