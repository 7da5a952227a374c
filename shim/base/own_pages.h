// Which pages hold the shim's memory rather than the program's. Lock-free.
#pragma once

#include <cstddef>
#include <cstdint>

namespace whofreed {

// Pages are claimed after they are mapped and disowned before they are unmapped, so none of the program's
// ever counts as the shim's.
void claim_pages(uintptr_t start, size_t size);
void disown_pages(uintptr_t start, size_t size);

bool is_own_page(uintptr_t address);

}  // namespace whofreed
