// The shim stands in front of the signals that mean a crash or ask a process to end, and the program sees
// only its own handlers. A signal is a crash only once it is about to end the process: a JVM handles its
// faults and goes on.
#pragma once

#include <csignal>

namespace whofreed {

// Once.
void watch_fatal_signals();

bool is_fatal_signal(int number);

// Whether the shim stays out of the way of this handler.
bool is_installed_unchanged(int number, void (*handler)(int));

// sigaction as the program must see it, for a fatal signal.
int exchange_fatal_action(int number, const struct sigaction* action, struct sigaction* previous);

}  // namespace whofreed
