// What `whofreed pools` prints. Failures throw std::runtime_error.
#pragma once

#include <span>

#include "common/pools/description.h"

namespace whofreed::report {

// The user's pools and all built-in ones, with whether each is among the `selected`.
std::string list_pools(std::span<const pools::Pool> selected);

std::string built_in_text(std::string_view name);

// Valid TOML: the matches as comments, then drafts for what no description covers.
std::string examine_binary(const std::string& path, std::span<const pools::Pool> selected,
                           size_t most_drafts);

}  // namespace whofreed::report
