// Live bytes by allocating site, from one snapshot to the next.
#pragma once

namespace whofreed {

// In the checker. Brings the SiteUse records up to date.
void take_census(bool is_first);

// For a new trace file.
void reset_census();

}  // namespace whofreed
