#pragma once

#include <string_view>

namespace whofreed {

// Remembers what stderr is at the start. Should the program give that descriptor to a file of its own,
// the shim stays silent.
void remember_stderr();

// Writes "whofreed: `text`" as one line, with control characters replaced. Needs much stack.
void announce(std::string_view text);

}  // namespace whofreed
