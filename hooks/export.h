#pragma once

// The shim exports its hooks and nothing else.
#define WHOFREED_EXPORT __attribute__((visibility("default")))
#define WHOFREED_HOOK extern "C" WHOFREED_EXPORT
