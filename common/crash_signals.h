#pragma once

#include <array>
#include <csignal>

namespace whofreed {

// Those that a program brings on itself.
inline constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

}  // namespace whofreed
