#include "analyzer/manual/describe.h"

#include <fmt/core.h>

#include "analyzer/manual/completion.h"
#include "analyzer/manual/man_page.h"

namespace whofreed {

bool describe_if_asked(const CLI::App& app, const std::vector<std::string>& arguments) {
  if (arguments.size() == 1 && arguments.front() == "--print-manual") {
    fmt::print("{}", manual::man_page(manual::outline_of(app)));
  } else if (arguments.size() > 1 && arguments.front() == "--complete") {
    fmt::print("{}", manual::completion(manual::outline_of(app), std::span(arguments).subspan(1)));
  } else {
    return false;
  }
  return true;
}

}  // namespace whofreed
