#pragma once

#include "analyzer/launch/program.h"
#include "analyzer/launch/supervise.h"
#include "common/destination.h"

namespace whofreed {

enum class Role { Program, Launcher };

// Adds to the trace how the program ended, which a killed or unwatched one cannot say itself.
// Throws std::system_error.
void write_launch_record(const Destination& destination, const Arguments& arguments, const Ending& ending,
                         Role role, std::string_view only);

}  // namespace whofreed
