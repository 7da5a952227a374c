// The data of the page's views, each for the script of the same name. A string from the trace appears only
// as an index into the page's texts.
#pragma once

#include "analyzer/render/html/block_page.h"

namespace whofreed::report {

Json findings_view(BlockPage& page, const Report& report);
Json memory_view(HtmlTables& tables, const Report& report);  // null without a history
Json ranks_view(HtmlTables& tables, const Report& report);
Json threads_view(BlockPage& page, const Report& report);

// `describe_site` for an event that may be null.
std::string site_of(const Page& page, const Event* event);

}  // namespace whofreed::report
