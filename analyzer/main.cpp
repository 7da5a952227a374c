#include <fmt/core.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>

#include "analyzer/crash_report.h"
#include "analyzer/history/command.h"
#include "analyzer/launch/commands.h"
#include "analyzer/launch/large_stack.h"
#include "analyzer/launch/rank_starter.h"
#include "analyzer/manual/describe.h"
#include "analyzer/pack/command.h"
#include "analyzer/pools/command.h"
#include "analyzer/prose.h"
#include "analyzer/report_command.h"
#include "analyzer/snapshot/command.h"
#include "common/options.h"

namespace {

int run_command(int argc, char** argv) {
  const whofreed::Arguments given(argv + std::min(argc, 1), argv + argc);
  if (const std::optional<int> status = whofreed::start_rank_if_asked(given)) return *status;
  CLI::App app("Finds who freed a block, in programs that need no rebuild.", "whofreed");
  app.set_version_flag("--version", "whofreed " WHOFREED_VERSION);
  app.require_subcommand(1);
  int status = 0;
  whofreed::add_launch_commands(app, status);
  whofreed::add_report_command(app, status);
  whofreed::add_history_commands(app, status);
  whofreed::add_snapshot_command(app);
  whofreed::add_pack_command(app);
  whofreed::add_pools_command(app);
  if (whofreed::describe_if_asked(app, given)) return 0;
  try {
    const whofreed::Arguments words = whofreed::set_launcher_arguments_apart(app, given);
    app.parse(whofreed::Arguments(words.rbegin(), words.rend()));
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::RequiredError&) {
    if (!app.get_subcommands().empty()) throw;
    const std::string problem = argc > 1 ? fmt::format("'{}' is not a command", argv[1]) : "name a command";
    throw std::runtime_error(problem + "; try `whofreed run -- ./app` or `whofreed --help`");
  }
  return status;
}

int run_and_explain_failure(int argc, char** argv) {
  try {
    spdlog::set_default_logger(spdlog::stderr_logger_st("whofreed"));
    spdlog::set_pattern("%n: %v");
    whofreed::report_own_crashes();
    return run_command(argc, argv);
  } catch (const std::exception& error) {
    spdlog::error("{}", whofreed::report::printable(error.what()));
    return whofreed::kUsageStatus;
  }
}

}  // namespace

int main(int argc, char** argv) {
  return whofreed::call_with_large_stacks(run_and_explain_failure, argc, argv);
}
