// A module may have a new and a delete of its own that the shim cannot replace, as with -static-libstdc++.
// Those call malloc and free, so a correct program seems to mix families. Both functions read files, and need
// the lock and the side stack.
#pragma once

#include "shim/stacks/sites.h"

namespace whofreed {

// Whether the call to malloc or free at `site` may have come from such an operator.
bool may_be_private_operator(SiteId site, bool is_array);

// Whether the code at `site`, or the function that it called, is in a module known to define operators.
bool has_own_operators(SiteId site);

}  // namespace whofreed
