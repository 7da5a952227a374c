// The data of the page's views, each for the script of the same name. A string from the trace appears only
// as an index into the page's texts.
#pragma once

#include "analyzer/render/html/block_page.h"

namespace whofreed::report {

void put_findings_view(PageData& data, BlockPage& page, const Report& report);
Json memory_view(HtmlTables& tables, const Report& report);  // null without a history
Json ranks_view(HtmlTables& tables, const Report& report);
void put_threads_view(PageData& data, BlockPage& page, const Report& report);

}  // namespace whofreed::report
