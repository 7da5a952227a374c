// Hydra, the launcher of MPICH and its relatives, forwards the whole environment unless its options say
// otherwise, and has no way to run a command before each rank. So those options are amended.
#pragma once

#include <filesystem>

#include "analyzer/launch/program.h"

namespace whofreed {

// A launcher's `arguments`, with `library` first in each LD_PRELOAD that they give, and with whofreed's
// variables if they withhold the environment. A -configfile that needs this is copied to `folder`. Whatever
// has none of these options stays as it is, and so do the programs' own arguments.
Arguments with_shim_for_hydra(const Arguments& arguments, const std::filesystem::path& library,
                              const std::filesystem::path& folder);

}  // namespace whofreed
