#pragma once

#include <string>

namespace whofreed {

// Throws CannotStart if the loader would run the executable file at `path` without the preloaded library.
// For a script, its interpreter decides.
void require_watchable(const std::string& path);

}  // namespace whofreed
