#pragma once

#include "analyzer/launch/program.h"
#include "analyzer/launch/recording.h"

namespace whofreed {

// gdb gets whofreed's extension, and records each program that it starts. It is not recorded itself.
[[noreturn]] void become_gdb(const Arguments& arguments, const RecordingFlags& flags);

}  // namespace whofreed
