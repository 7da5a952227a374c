#include "analyzer/launch/commands.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "analyzer/launch/debugger.h"
#include "analyzer/launch/run.h"
#include "common/options.h"

namespace whofreed {
namespace {

constexpr const char* kJobCommand = "mpirun";
constexpr const char* kDebuggerCommand = "gdb";

void add_recording_options(CLI::App& command, RecordingFlags& flags) {
  for (const OptionSpec& spec : option_specs()) {
    if (spec.flag.empty()) continue;
    const bool repeats = spec.is_list || spec.variable == kPoolsVariable;
    const auto keep = [&flags, &spec](const std::string& value) { flags.push_back({&spec, value}); };
    const std::string help = fmt::format("{} [{}]", spec.help, spec.variable);
    if (spec.value_name.empty()) {
      command
          .add_flag_callback(
              std::string(spec.flag), [keep] { keep("1"); }, help)
          ->disable_flag_override()
          ->group("Recording");
      continue;
    }
    command.add_option_function<std::string>(std::string(spec.flag), keep, help)
        ->type_name(std::string(spec.value_name))
        ->default_str(std::string(spec.default_value))
        ->take_last()
        ->trigger_on_parse(repeats)
        ->group("Recording");
  }
}

// CLI11 would read meaning into the program's arguments, such as `[a,b]` for a list. So this positional
// refuses every word, which leaves them all untouched in remaining(); it is there to keep `--` in `command`.
void accept_words(CLI::App& command, const std::string& name, const std::string& help) {
  command.prefix_command()->validate_positionals();
  command.add_option(name, help)->check([](const std::string&) { return "left for remaining()"; });
}

void accept_program(CLI::App& command) {
  accept_words(command, "PROGRAM", "The program; everything after it is its own");
}

Arguments program_arguments(const CLI::App& command) {
  Arguments words = command.remaining();
  const std::string hint = fmt::format("see `whofreed {} --help`", command.get_name());
  if (!words.empty() && words.front() == "--") {
    words.erase(words.begin());
  } else if (!words.empty() && words.front().starts_with('-')) {
    throw std::runtime_error(fmt::format("unknown option {}; {}", words.front(), hint));
  }
  if (words.empty()) throw std::runtime_error(fmt::format("no program was given; {}", hint));
  return words;
}

// Has `command` call `launch` with the program's arguments, and keeps the statuses that a shell would give.
template <typename Launch>
void on_launch(CLI::App& command, int& status, const Launch& launch) {
  command.callback([&command, &status, launch] {
    try {
      status = launch(program_arguments(command));
    } catch (const CannotStart& refusal) {
      spdlog::error("{}", refusal.what());
      status = refusal.status();
    }
  });
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_recording_options(command, options.recording);
  add_report_options(command, options.report);
  command.add_option("--report-file", options.report_file, "Write the report here and not on stderr")
      ->type_name("FILE");
  command
      .add_option("--error-exitcode", options.error_status,
                  "Exit status if there are errors and the program's own is 0")
      ->check(CLI::Range(0, 255).description(""))
      ->type_name("N")
      ->capture_default_str();
}

void add_run_command(CLI::App& app, int& status) {
  CLI::App& command = *app.add_subcommand("run", "Record a program, then print the report on stderr");
  const auto options = std::make_shared<RunOptions>();
  add_run_options(command, *options);
  accept_program(command);
  on_launch(command, status, [options](const Arguments& arguments) { return run(arguments, *options); });
}

// A path with spaces, or else words, which may be in quotes.
Arguments launcher_command(const std::string& text) {
  if (execution_error(text) == 0) return {text};
  Arguments words = CLI::detail::split_up(text);
  if (words.empty()) throw std::runtime_error("--launcher must be a command, not ''");
  return words;
}

void add_mpirun_command(CLI::App& app, int& status) {
  CLI::App& command =
      *app.add_subcommand(kJobCommand, "Record every rank of a job, then print one report on stderr");
  const auto options = std::make_shared<RunOptions>();
  const auto launcher = std::make_shared<std::string>("mpirun");
  add_run_options(command, *options);
  command
      .add_option("--launcher", *launcher,
                  "What starts the job, with any arguments of its own: srun, 'flux run'")
      ->type_name("CMD")
      ->capture_default_str();
  accept_words(command, "MPIRUN-ARGS", "The launcher's, from the first word that is no option of whofreed's");
  on_launch(command, status, [options, launcher](const Arguments& arguments) {
    return run_job(launcher_command(*launcher), arguments, *options);
  });
}

void add_record_command(CLI::App& app, int& status) {
  CLI::App& command = *app.add_subcommand("record", "Become the program, recorded; `report` reads the trace");
  const auto flags = std::make_shared<RecordingFlags>();
  add_recording_options(command, *flags);
  accept_program(command);
  on_launch(command, status, [flags](const Arguments& arguments) -> int { record(arguments, *flags); });
}

void add_gdb_command(CLI::App& app, int& status) {
  CLI::App& command = *app.add_subcommand(
      kDebuggerCommand,
      "Start gdb with the command `whofreed ADDRESS`; what it runs stops at the first error");
  const auto flags = std::make_shared<RecordingFlags>();
  add_recording_options(command, *flags);
  command.get_option("--on-error")->default_str("abort");
  accept_words(command, "GDB-ARGS", "gdb's, from the first word that is no option of whofreed's");
  on_launch(command, status, [flags](const Arguments& arguments) -> int { become_gdb(arguments, *flags); });
}

}  // namespace

void add_launch_commands(CLI::App& app, int& status) {
  add_run_command(app, status);
  add_record_command(app, status);
  add_mpirun_command(app, status);
  add_gdb_command(app, status);
}

// CLI11 would take `-hosts` for `-h` and `-oversubscribe` for `-o`.
Arguments set_launcher_arguments_apart(const CLI::App& app, Arguments words) {
  if (words.empty() || (words.front() != kJobCommand && words.front() != kDebuggerCommand)) return words;
  const CLI::App& command = *app.get_subcommand(words.front());
  for (size_t index = 1; index < words.size() && words[index] != "--"; ++index) {
    const std::string& word = words[index];
    const std::string name = word.starts_with("--") ? word.substr(0, word.find('=')) : word;
    const CLI::Option* option = word.starts_with('-') ? command.get_option_no_throw(name) : nullptr;
    if (option == nullptr) {
      words.insert(words.begin() + static_cast<ptrdiff_t>(index), "--");
      break;
    }
    if (name == word && option->get_items_expected_max() > 0) ++index;
  }
  return words;
}

}  // namespace whofreed
