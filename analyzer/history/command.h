#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace whofreed {

// `whofreed history` and `whofreed timeline`.
void add_history_commands(CLI::App& app, int& status);

}  // namespace whofreed
