#pragma once

#include <string>

namespace whofreed {

// The value of LD_PRELOAD that loads the library first, and then whatever the user preloads already.
// Throws std::runtime_error if the library is not where it belongs.
std::string preload_list();

}  // namespace whofreed
