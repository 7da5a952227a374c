// Texts, modules and stacks reach the trace when a record first refers to them, and only once.
// Everything here needs the lock and the side stack, and gives 0 if the trace has no room.
#pragma once

#include <span>
#include <string_view>

#include "common/trace_format.h"
#include "shim/loader/modules.h"
#include "shim/stacks/sites.h"

namespace whofreed {

trace::Ref write_text(std::string_view text);

// For a name that lives as long as the process.
trace::Ref cite_name(const char* name);

void cite_module(ModuleId id);

trace::Ref cite_stack(SiteId site);

// Leaves out the shim's frames, which reorders `frames`.
trace::Ref write_stack(std::span<trace::Frame> frames, bool truncated);

// For a new trace file.
void reset_catalog();

}  // namespace whofreed
