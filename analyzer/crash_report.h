#pragma once

namespace whofreed {

// Has the command print its own stack if it crashes. A launched program inherits nothing from this.
void report_own_crashes();

}  // namespace whofreed
