#pragma once

#include <string_view>

namespace whofreed::report {

// page.html with its styles and scripts. The report goes where it has `<!--text-->` and `<!--data-->`.
extern const std::string_view kHtmlPage;

}  // namespace whofreed::report
