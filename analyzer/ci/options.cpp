#include "analyzer/ci/options.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/trace_options.h"
#include "common/pools/text.h"
#include "common/rank.h"

namespace whofreed {
namespace {

namespace fs = std::filesystem;
using pools::quote;
using report::kind_named;
using report::kKindNames;

std::vector<std::string_view> items_of(std::string_view flag, std::string_view list) {
  std::vector<std::string_view> items = pools::split(list, ",");
  for (std::string_view& item : items) item = pools::trimmed(item);
  std::erase(items, "");
  if (items.empty()) throw std::runtime_error(fmt::format("{} needs a value", flag));
  return items;
}

void add_kinds(std::string_view list, Filters& filters) {
  for (const std::string_view word : items_of("--kind", list)) {
    const auto kind = kind_named(word);
    if (!kind) {
      throw std::runtime_error(fmt::format("--kind: {} is no kind of finding{}", quote(word),
                                           pools::suggestion(word, kKindNames)));
    }
    filters.kinds.insert(*kind);
  }
}

void add_failures(std::string_view list, FailOn& fail_on) {
  constexpr size_t kSeverities = 3;
  std::vector<std::string_view> known{"error", "warning", "note", "none"};  // in the order of Severity
  known.insert(known.end(), kKindNames.begin(), kKindNames.end());
  for (const std::string_view word : items_of("--fail-on", list)) {
    const auto index = static_cast<size_t>(std::find(known.begin(), known.end(), word) - known.begin());
    if (index == known.size()) {
      throw std::runtime_error(fmt::format("--fail-on: {} is no severity or kind of finding{}", quote(word),
                                           pools::suggestion(word, known)));
    }
    for (size_t worse = 0; index < kSeverities && worse <= index; ++worse)
      fail_on.severities.insert(static_cast<trace::Severity>(worse));
    if (const auto kind = kind_named(word)) fail_on.kinds.insert(*kind);
  }
}

// A forgotten FILE must not cost the user a program, nor a careless one the entries that are in use.
void require_replaceable(const std::string& file, const ReportOptions& options) {
  const auto refuse = [&](std::string_view why) {
    throw std::runtime_error(
        fmt::format("--gen-suppressions needs a file to write, and {} {}", quote(file), why));
  };
  std::error_code ignored;
  if (file.starts_with('-')) refuse("is an option");
  if (fs::is_directory(file, ignored)) refuse("is a folder");
  if (!fs::is_regular_file(file, ignored)) return;
  for (const report::Suppression& entry : options.suppressions) {
    if (fs::equivalent(entry.file, file, ignored)) refuse("would lose the entries that --suppressions reads");
  }
  try {
    report::read_suppressions(file);
  } catch (const std::runtime_error&) {
    refuse("holds something else than suppressions");
  }
}

void choose_generated_file(const std::string& file, ReportOptions& options) {
  // Valgrind's own values, and what follows the bare flag.
  if (file == "no") return;
  if (file.empty() || file == "-" || file == "--" || file == "all" || file == "yes") {
    options.format = "suppressions";
  } else {
    require_replaceable(file, options);
    options.generated_suppressions = file;
  }
}

}  // namespace

void add_rank_option(CLI::App& command, const std::string& help, Filters& filters) {
  add_repeating(command, "--rank", "LIST", help, [&filters](const std::string& list) {
    if (list.empty() || !RankList(list).is_valid())
      throw std::runtime_error(
          fmt::format("--rank must be a list of ranks such as 0,4-7, not {}", quote(list)));
    filters.ranks += (filters.ranks.empty() ? "" : ",") + list;
  });
}

void add_ci_options(CLI::App& command, ReportOptions& options) {
  Filters& filters = options.filters;
  add_repeating(command, "--kind", "LIST", "Show only findings of these kinds, such as double-free,leak",
                [&filters](const std::string& list) { add_kinds(list, filters); });
  add_rank_option(command, "Show only what happened on these ranks, such as 0,4-7", filters);
  add_repeating(command, "--thread", "LIST", "Show only findings with these threads, by number or name",
                [&filters](const std::string& list) {
                  for (const std::string_view thread : items_of("--thread", list))
                    filters.threads.emplace(thread);
                });
  add_repeating(command, "--fail-on", "LIST",
                "What fails the run: kinds, a severity (error, warning, note) and all worse, or none",
                [&options, is_first = std::make_shared<bool>(true)](const std::string& list) {
                  if (std::exchange(*is_first, false)) options.fail_on.severities.clear();
                  add_failures(list, options.fail_on);
                });
  command.get_option("--fail-on")->default_str("error");
  add_repeating(command, "--suppressions", "FILE",
                "Hide what this Valgrind suppression file matches; may repeat",
                [&options](const std::string& file) {
                  for (report::Suppression& entry : report::read_suppressions(file))
                    options.suppressions.push_back(std::move(entry));
                });
  command
      .add_option_function<std::string>(
          "--gen-suppressions", [&options](const std::string& file) { choose_generated_file(file, options); },
          "Write suppressions for the findings; with -, in place of the report")
      ->type_name("FILE");
}

}  // namespace whofreed
