#pragma once

#include <csignal>

namespace whofreed {

// If the signal is a fault on a mapped trace or history that somebody has truncated: puts ordinary memory in
// its place, so that the program can go on, and gives true.
bool survive_truncation(const siginfo_t& info);

}  // namespace whofreed
