#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace whofreed {

// Adds `run` and `record`. The one that is chosen leaves its exit status in `status`.
void add_launch_commands(CLI::App& app, int& status);

}  // namespace whofreed
