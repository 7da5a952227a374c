#pragma once

#include <link.h>

namespace whofreed::leaks {

// Whether some module calls a releasing function of the program's allocator that the shim does not watch,
// such as dallocx or mi_free. A block freed that way stays live in the ledger. Needs the lock.
bool may_free_unseen(const link_map& allocator);

}  // namespace whofreed::leaks
