#pragma once

#include <initializer_list>
#include <string_view>

#include "analyzer/symbols/frame.h"

namespace whofreed::report {

// Judged by the frame's module, file and bare function.
Origin origin_of(const Frame& frame);

bool is_interpreter(const Frame& frame);

// Whether the frame's module is one of these libraries, in any version: "libc" is libc.so.6 and libc-2.28.so.
bool is_in_library(const Frame& frame, std::initializer_list<std::string_view> libraries);

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);

}  // namespace whofreed::report
