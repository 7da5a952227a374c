#include "analyzer/history/command.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <memory>

#include "analyzer/ci/choose.h"
#include "analyzer/history/lookup.h"
#include "analyzer/output.h"
#include "analyzer/prose.h"
#include "analyzer/timeline/timeline.h"
#include "analyzer/trace/load.h"
#include "analyzer/trace_options.h"
#include "common/rank.h"

namespace whofreed {
namespace {

constexpr int kNoLifeStatus = 1;

// What both commands are told.
struct Source {
  std::vector<std::string> words;
  TraceSelection selection;
  ReportOptions options;

  void add_to(CLI::App& command) {
    const auto check = [](const std::string& text) {
      return RankList(text).is_valid() ? "" : "must be a list such as 0,4-7";
    };
    command.add_option("--rank", options.filters.ranks, "Only these ranks")->type_name("0,4-7")->check(check);
    add_selection_options(command, selection);
    add_symbol_options(command, options.symbols);
  }

  [[nodiscard]] report::Trace load() const {
    return report::load_trace({words.begin(), words.end()}, selection);
  }

  [[nodiscard]] std::vector<const report::Process*> chosen_in(const report::Trace& trace) const {
    std::vector<const report::Process*> chosen = report::choose_processes(trace, options.filters);
    if (chosen.empty() && !options.filters.ranks.empty())
      throw std::runtime_error("the trace has none of the ranks " + options.filters.ranks);
    return chosen;
  }
};

uint64_t parse_address(const std::string& text) {
  const char* digits = text.data() + (report::starts_with_any(text, {"0x", "0X"}) ? 2 : 0);
  uint64_t address = 0;
  const auto [end, error] = std::from_chars(digits, text.data() + text.size(), address, 16);
  if (error != std::errc() || end != text.data() + text.size())
    throw std::runtime_error("'" + text +
                             "' is not an address; write it in hexadecimal, as in 0x7f3a10002a40");
  return address;
}

void add_history_command(CLI::App& app, int& status) {
  struct Request : Source {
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
  request->add_to(command);
  command
      .add_option("TRACE", request->words,
                  "Trace folders, files or packs, and last the address in hexadecimal")
      ->type_name("PATH ... ADDRESS")
      ->required();
  command.callback([request, &status] {
    if (request->words.size() < 2)
      throw std::runtime_error("name a trace and an address: whofreed history TRACE ADDRESS");
    const uint64_t address = parse_address(request->words.back());
    request->words.pop_back();
    const report::Trace trace = request->load();
    const report::Lookup lookup(trace, request->chosen_in(trace), address, request->last,
                                request->options.symbols);
    report::write_out(
        stdout, request->options.format == "json" ? lookup.json() : lookup.text(report::display_of(stdout)),
        "the history");
    status = lookup.has_lives() ? 0 : kNoLifeStatus;
  });
}

void add_timeline_command(CLI::App& app) {
  struct Request : Source {
    size_t budget = report::kTimelineBudget;
    std::string path;
  };
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand("timeline", "Write a trace for Perfetto");
  command.footer("Open the result at https://ui.perfetto.dev.");
  command.add_option("-o,--output", request->path, "Write to this file, not to stdout")->type_name("FILE");
  command.add_option("--max-items", request->budget, "Thin the timeline to about this many items")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  request->add_to(command);
  command.add_option("TRACE", request->words, "Trace folders, files or packs")->type_name("PATH")->required();
  command.callback([request] {
    if (request->path.empty() && isatty(STDOUT_FILENO) == 1)
      throw std::runtime_error("a timeline is not for a terminal; add -o timeline.json");
    request->options.reads_history = false;
    const report::Report whole(request->load(), request->options);
    const std::vector<const report::Process*> chosen = request->chosen_in(whole.trace());
    if (!request->path.empty() && std::freopen(request->path.c_str(), "w", stdout) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot write " + request->path);
    for (const std::string& notice :
         report::write_timeline(whole, chosen, request->options.symbols, request->budget, stdout))
      spdlog::warn("{}", report::printable(notice));
  });
}

}  // namespace

void add_history_commands(CLI::App& app, int& status) {
  add_history_command(app, status);
  add_timeline_command(app);
}

}  // namespace whofreed
