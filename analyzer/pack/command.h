#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace whofreed {

void add_pack_command(CLI::App& app);

}  // namespace whofreed
