// How a test makes the stand-ins misbehave. ../README.md lists the variables that do so from outside.
#pragma once

#include <stddef.h>  // NOLINT(modernize-deprecated-headers): C includes this too

#ifdef __cplusplus
extern "C" {
#endif

enum { StandInDeviceBytes = 1 << 30 };

// Runs `action` inside this thread's next allocation, free, copy, launch or wait.
// NOLINTNEXTLINE(modernize-redundant-void-arg): C needs it
void stand_in_interrupt_next_call(void (*action)(void));

// Device memory from no watched function, as that of a graphics API or a later version's new call would be.
void* stand_in_unseen_block(size_t size);

// The next launch finds no code for the device.
void stand_in_refuse_next_launch(void);

// The next launch succeeds, and its kernel touches an illegal address. Every call then fails until a reset.
void stand_in_fault_next_kernel(void);

#ifdef __cplusplus
}
#endif
