#pragma once

#include <set>

#include "analyzer/history/history.h"
#include "analyzer/render/text/page.h"

namespace whofreed::report {

// "1.234567 s": since the process started.
std::string time_in(const Process& process, uint64_t time);

// Within a finding: a line for each event.
void write_story(Page& page, const Story& story, const Finding& finding);

// With the stack of each event, unless it is in `shown`, which gains it.
void write_whole_story(Page& page, const Story& story, std::set<const Stack*>& shown);

void write_history(Page& page, const History& history);

}  // namespace whofreed::report
