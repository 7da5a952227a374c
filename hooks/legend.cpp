#include "shim/debugger/legend.h"

#include "hooks/export.h"

// Exported, so that a debugger finds it in a stripped library.
extern "C" {
WHOFREED_EXPORT constinit const whofreed::Legend* whofreed_legend = &whofreed::legend;
}
