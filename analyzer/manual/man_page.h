#pragma once

#include <string>

#include "analyzer/manual/outline.h"

namespace whofreed::manual {

// whofreed(1), in roff.
std::string man_page(const Outline& outline);

}  // namespace whofreed::manual
