#include "analyzer/launch/recording.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "analyzer/pools/selection.h"
#include "common/job.h"

namespace whofreed {
namespace {

void throw_if(const Message& problem) {
  if (!problem.empty()) throw std::runtime_error(problem.c_str());
}

Destination begin(const Options& options, const Rank& rank) {
  Destination destination;
  throw_if(prepare_destination(options, destination, options.records(rank) ? Folder::Make : Folder::Name));
  if (options.names_folder(rank)) spdlog::info("recording to {}", destination.folder.view());
  export_destination(destination);
  return destination;
}

}  // namespace

Variables variables_starting_with(std::string_view prefix) {
  Variables found;
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view entry = *next;
    const size_t equals = entry.find('=');
    if (entry.starts_with(prefix) && equals != std::string_view::npos)
      found.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return found;
}

Options apply_flags(const RecordingFlags& flags) {
  std::vector<std::string> pool_flags;
  Variables given;
  for (const auto& [spec, value] : flags) {
    if (spec->variable == kPoolsVariable) {
      pool_flags.push_back(value);
      continue;
    }
    if (Options trial; value.empty() || !spec->parse(value, trial)) {
      const std::string_view long_name = spec->flag.substr(spec->flag.rfind("--"));
      throw std::runtime_error(fmt::format("{} must be {}, not '{}'", long_name, spec->accepts, value));
    }
    std::string& so_far = given[std::string(spec->variable)];
    so_far = spec->is_list && !so_far.empty() ? fmt::format("{}{}{}", so_far, kListSeparator, value) : value;
  }
  for (const auto& [name, value] : given) setenv(name.c_str(), value.c_str(), 1);
  if (const std::string selection = report::select_pools(pool_flags).selection; !selection.empty())
    setenv(kPoolsVariable, selection.c_str(), 1);
  if (!pool_flags.empty()) unsetenv(kPoolTextsVariable);
  Options options;
  throw_if(read_options(environ, options));
  return options;
}

Destination begin_launch(Options options, Outer outer) {
  if (outer == Outer::Leave || !options.ranks_only) options.launch = {};
  // Even if the launcher has given no rank that is known, the user has now named this program.
  unsetenv(kRanksOnlyVariable);
  options.ranks_only = false;
  return begin(options, Lineage::of_this_process().rank());
}

void hand_down_no_rank() {
  Lineage lineage = Lineage::of_this_process();
  lineage.drop_rank();
  setenv(kRankVariable, lineage.text().c_str(), 1);
}

Destination begin_job(Options options) {
  options.launch = {};
  options.ranks_only = false;
  // A job around this one, such as the step of an interactive shell, may start many.
  const RunId run = name_run_after_process();
  if (options.run.empty()) options.run = run.view();
  const Destination destination = begin(options, {});
  hand_down_no_rank();
  setenv(kRanksOnlyVariable, "1", 1);
  if (const std::string texts = pools::pack_files(options.pools); !texts.empty())
    setenv(kPoolTextsVariable, texts.c_str(), 1);
  return destination;
}

}  // namespace whofreed
