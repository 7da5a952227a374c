// The shim cannot know that a hooked function was also inlined. Debug information can.
#pragma once

#include "analyzer/findings/finding.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// The functions whose calls of the hook's function are inlined, and so are not seen.
std::vector<std::string> unseen_callers(const Hook& hook, const Process& process, Symbolizer& symbolizer);

// Whether this error may be a legal free of a block from an inlined allocation.
bool inlining_may_explain(const Finding& finding, Symbolizer& symbolizer);

}  // namespace whofreed::report
