#include "analyzer/launch/recording.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "analyzer/pools/selection.h"

namespace whofreed {
namespace {

void throw_if(const Message& problem) {
  if (!problem.empty()) throw std::runtime_error(problem.c_str());
}

}  // namespace

Options apply_flags(const RecordingFlags& flags) {
  std::vector<std::string> pool_flags;
  for (const auto& [spec, value] : flags) {
    if (spec->variable == kPoolsVariable) {
      pool_flags.push_back(value);
      continue;
    }
    if (Options trial; value.empty() || !spec->parse(value, trial)) {
      const std::string_view long_name = spec->flag.substr(spec->flag.rfind("--"));
      throw std::runtime_error(fmt::format("{} must be {}, not '{}'", long_name, spec->accepts, value));
    }
    setenv(std::string(spec->variable).c_str(), value.c_str(), 1);
  }
  if (const std::string selection = report::select_pools(pool_flags).selection; !selection.empty())
    setenv(kPoolsVariable, selection.c_str(), 1);
  Options options;
  throw_if(read_options(environ, options));
  return options;
}

Destination begin_launch(Options options) {
  options.launch = {};  // an inherited one would mix an outer launch's processes into this one's report
  Destination destination;
  throw_if(prepare_destination(options, destination));
  if (options.output.empty()) spdlog::info("recording to {}", destination.folder.view());
  export_destination(destination);
  return destination;
}

}  // namespace whofreed
