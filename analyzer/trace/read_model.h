#pragma once

#include "analyzer/trace/model.h"
#include "analyzer/trace/records.h"

namespace whofreed::report {

// The process of `record`, with all that its file says about it.
Process read_process(const Records& records, const trace::Process& record);

Launch read_launch(const Records& records, const trace::Launch& record);

}  // namespace whofreed::report
