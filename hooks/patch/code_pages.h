// Needs the lock.
#pragma once

#include <cstdint>
#include <span>

namespace whofreed {

// Room for `size` bytes of code that a 32-bit displacement connects with `address` and its module; 0 if there
// is none.
uintptr_t reserve_code_near(uintptr_t address, size_t size);

// The pages stay executable meanwhile, since other threads may be running there. False if the system forbids
// it.
bool write_code(uintptr_t address, std::span<const uint8_t> code);

}  // namespace whofreed
