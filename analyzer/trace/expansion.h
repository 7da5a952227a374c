#pragma once

#include "analyzer/trace/records.h"

namespace whofreed::report {

// Records share stacks, and a short record stands for a whole one, so a small file could make a report of any
// size. Throws std::runtime_error, which completes "<file> ...", for one that no process would have written.
void check_expansion(const Records& records);

}  // namespace whofreed::report
