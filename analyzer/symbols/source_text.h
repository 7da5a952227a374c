// From the text of a source file to what a frame shows of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/symbols/frame.h"

namespace whofreed::report {

// As compilers count them. Without a byte-order mark, line ends or trailing space.
std::vector<std::string> split_lines(std::string_view text);

// Fills in the frame's source and context, if the file has its line.
bool quote(const std::vector<std::string>& lines, Frame& frame);

}  // namespace whofreed::report
