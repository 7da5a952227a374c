// Which programs --only chooses. Nothing here allocates.
#pragma once

#include <string_view>

namespace whofreed {

// Whether an item of the list `only` is the name of the file at `path`, the end of that path, a shell pattern
// for either, or another path to the same file.
bool is_chosen_file(std::string_view only, std::string_view path);

// The same for this process's executable, the name that it was started by, and its script.
bool is_chosen_process(std::string_view only);

}  // namespace whofreed
