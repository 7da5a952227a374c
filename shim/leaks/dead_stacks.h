#pragma once

#include "shim/leaks/address_space.h"
#include "shim/leaks/stopped_threads.h"

namespace whofreed::leaks {

// Adds what returned calls have left below each stack pointer, and the stacks that glibc keeps of ended
// threads. Needs the lock and the side stack.
void list_dead_stacks(const AddressSpace& space, const StoppedThreads& threads,
                      PageVector<AddressRange>& into);

}  // namespace whofreed::leaks
