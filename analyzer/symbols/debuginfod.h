// Files by build id from the servers in DEBUGINFOD_URLS. Without that variable nothing is loaded or asked.
#pragma once

#include <string>
#include <string_view>

namespace whofreed::report::debuginfod {

// Each gives the path of a copy in debuginfod's cache, or nothing.
std::string debug_file(std::string_view build_id);
std::string binary(std::string_view build_id);
std::string source(std::string_view build_id, const std::string& path);

// DEBUGINFOD_URLS names a server, but libdebuginfod is not installed.
bool lacks_library();

}  // namespace whofreed::report::debuginfod
