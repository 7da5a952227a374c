#include "analyzer/history/command.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "analyzer/ci/choose.h"
#include "analyzer/ci/options.h"
#include "analyzer/history/lookup.h"
#include "analyzer/output.h"
#include "analyzer/prose.h"
#include "analyzer/timeline/timeline.h"
#include "analyzer/trace/load.h"
#include "analyzer/trace_options.h"
#include "common/scanning.h"

namespace whofreed {
namespace {

constexpr int kNoLifeStatus = 1;

// Returns the operand TRACE.
CLI::Option& add_history_options(CLI::App& command, TraceRequest& request) {
  add_rank_option(command, "Only these ranks, such as 0,4-7", request.options.filters);
  add_symbol_options(command, request.options.symbols);
  return add_traces(command, request);
}

std::vector<const report::Process*> chosen_in(const report::Trace& trace, const Filters& filters) {
  std::vector<const report::Process*> chosen = report::choose_processes(trace, filters);
  if (chosen.empty() && !filters.ranks.empty())
    throw std::runtime_error("the trace has none of the ranks " + filters.ranks);
  return chosen;
}

uint64_t parse_address(const std::string& text) {
  const std::string_view digits =
      std::string_view(text).substr(report::starts_with_any(text, {"0x", "0X"}) ? 2 : 0);
  uint64_t address = 0;
  if (!parse_number(digits, address, 16))
    throw std::runtime_error("'" + text +
                             "' is not an address; write it in hexadecimal, as in 0x7f3a10002a40");
  return address;
}

void add_history_command(CLI::App& app, int& status) {
  struct Request : TraceRequest {
    size_t last = 0;
  };
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand("history", "Tell every life of an address, from a --history trace");
  command.footer(
      "Exits with 0 if some block held the address, 1 if the history has none, and 2 if it cannot be read.");
  command.add_option("--format", request->options.format, "Form of the answer")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  command.add_option("--last", request->last, "Show only the last N lives in each process")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  add_history_options(command, *request)
      .description("Trace folders, files or packs, and last the address in hexadecimal")
      ->type_name("PATH ... ADDRESS");
  command.callback([request, &status] {
    if (request->paths.size() < 2)
      throw std::runtime_error("name a trace and an address: whofreed history TRACE ADDRESS");
    const uint64_t address = parse_address(request->paths.back());
    request->paths.pop_back();
    const report::Trace trace = report::load_trace(request->traces(), request->selection);
    const report::Lookup lookup(trace, chosen_in(trace, request->options.filters), address, request->last,
                                request->options.symbols);
    report::Output out(stdout, "the history");
    if (request->options.format == "json") {
      lookup.write_json(out);
    } else {
      lookup.write_text(report::display_of(stdout), out);
    }
    out.flush();
    status = lookup.has_lives() ? 0 : kNoLifeStatus;
  });
}

void add_timeline_command(CLI::App& app) {
  struct Request : TraceRequest {
    size_t budget = report::kTimelineBudget;
    std::string output;
  };
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand("timeline", "Write a trace for Perfetto");
  command.footer("Open the result at https://ui.perfetto.dev.");
  command.add_option("-o,--output", request->output, "Write to this file, not to stdout")->type_name("FILE");
  command.add_option("--max-items", request->budget, "Thin the timeline to about this many items")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  add_history_options(command, *request);
  command.callback([request] {
    if (request->output.empty() && isatty(STDOUT_FILENO) == 1)
      throw std::runtime_error("a timeline is not for a terminal; add -o timeline.json");
    request->options.reads_history = false;
    report::Report whole(report::load_trace(request->traces(), request->selection), request->options);
    const std::vector<const report::Process*> chosen = chosen_in(whole.trace(), request->options.filters);
    const report::File file =
        request->output.empty() ? nullptr : report::create_private_file(request->output, "the timeline");
    report::Output out(file != nullptr ? file.get() : stdout, "the timeline");
    const std::vector<std::string> notices = report::write_timeline(whole, chosen, request->budget, out);
    out.flush();
    for (const std::string& notice : notices) spdlog::warn("{}", report::printable(notice));
  });
}

}  // namespace

void add_history_commands(CLI::App& app, int& status) {
  add_history_command(app, status);
  add_timeline_command(app);
}

}  // namespace whofreed
