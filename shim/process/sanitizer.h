#pragma once

namespace whofreed {

// Ends the process if a sanitizer serves its malloc. That may be halfway through its own start, so this calls
// nothing that a sanitizer replaces but the string functions, which work by then.
void refuse_sanitizer();

}  // namespace whofreed
