#pragma once

#include <string_view>

namespace whofreed::report {

// Whether this is a mangled name that must not be demangled. One can refer to its own earlier parts, so that
// 200 bytes stand for gigabytes, and the C++ library's demangler cannot be told to stop.
bool is_explosive_symbol(std::string_view text);

}  // namespace whofreed::report
