#include "analyzer/report_command.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "analyzer/ci/options.h"
#include "analyzer/render/formats.h"
#include "analyzer/trace_options.h"
#include "common/options.h"

namespace whofreed {
namespace {

constexpr int kErrorsStatus = 1;

int status_of(Verdict verdict) {
  if (verdict == Verdict::Errors) return kErrorsStatus;
  return verdict == Verdict::NotWatched ? kUsageStatus : 0;
}

}  // namespace

void add_report_options(CLI::App& command, ReportOptions& options) {
  std::vector<std::string> formats;
  formats.reserve(report::kFormats.size());
  for (const report::Format& format : report::kFormats) formats.emplace_back(format.name);
  command.add_option("--format", options.format, "Form of the report")
      ->check(CLI::IsMember(formats))
      ->capture_default_str();

  const std::vector<std::string> choices{"note", "error", "off"};  // in the order of CrossThread
  const auto choose = [&options, choices](const std::string& choice) {
    options.cross_thread =
        static_cast<CrossThread>(std::find(choices.begin(), choices.end(), choice) - choices.begin());
  };
  command
      .add_option_function<std::string>("--cross-thread", choose,
                                        "What a free by another thread than the owner is")
      ->check(CLI::IsMember(choices))
      ->default_str(choices.front());
  add_ci_options(command, options);
  add_symbol_options(command, options.symbols);
}

void add_report_command(CLI::App& app, int& status) {
  const auto request = std::make_shared<TraceRequest>();
  CLI::App& command =
      *app.add_subcommand("report", "Explain the trace of a finished, crashed or running program");
  command.footer(
      "Exits with 1 if there are errors, or what --fail-on names; else with 0, or 2 if it cannot tell.");
  add_report_options(command, request->options);
  command.get_option("--gen-suppressions")->expected(0, 1);
  add_traces(command, *request);
  command.callback([request, &status] {
    status = status_of(write_report(request->traces(), request->selection, request->options, stdout));
  });
}

}  // namespace whofreed
