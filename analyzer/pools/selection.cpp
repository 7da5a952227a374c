#include "analyzer/pools/selection.h"

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

#include "common/options.h"

namespace whofreed::report {

pools::Descriptions select_pools(const std::vector<std::string>& flags) {
  for (const std::string& flag : flags) {
    if (flag.empty())
      throw std::runtime_error("--pools must be a file or the name of a built-in pool, not ''");
  }
  const char* inherited = std::getenv(kPoolsVariable);
  const bool inherits = flags.empty() && inherited != nullptr;
  pools::Descriptions result =
      pools::load_descriptions(inherits ? inherited : fmt::to_string(fmt::join(flags, ":")));
  if (!result.problem.empty()) throw std::runtime_error(result.problem);
  return result;
}

}  // namespace whofreed::report
