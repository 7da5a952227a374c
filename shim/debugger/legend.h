// Tells a debugger where the shim's tables are and how they are laid out, so that it can read them with no
// debug information and no call into the process. gdb/whofreed_gdb is the reader.
//
// A core file has these tables, but not the trace, which is a shared mapping. So nothing here leads into
// that.
#pragma once

#include "common/trace_format.h"

namespace whofreed {

struct Legend;
extern Legend legend;

// Once, as the shim starts.
void write_legend();

// For the error at which this thread is about to abort.
void note_stop_in_legend(const trace::Finding& error);

}  // namespace whofreed
