// For headers that only name CLI11's command, and need not compile that library.
#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI
