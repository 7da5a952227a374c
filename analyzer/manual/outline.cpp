#include "analyzer/manual/outline.h"

#include <CLI/CLI.hpp>

namespace whofreed::manual {
namespace {

// CLI11 follows the type with what its validators say: `TEXT:{text,json}`.
std::string value_of(const CLI::Option& option) {
  if (option.get_items_expected_max() == 0) return "";
  const std::string type = option.get_type_name();
  const size_t set = type.find('{');
  if (set == std::string::npos) return type.substr(0, type.find(':'));
  std::string choices = type.substr(set + 1, type.find('}', set) - set - 1);
  std::replace(choices.begin(), choices.end(), ',', '|');
  return choices;
}

Parameter option_from(const CLI::Option& option) {
  Parameter made{.value = value_of(option), .help = option.get_description()};
  for (const std::string& name : option.get_snames()) made.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) made.flags.push_back("--" + name);
  if (!made.value.empty()) made.default_value = option.get_default_str();
  return made;
}

void add_positional(Command& command, const CLI::Option& option) {
  const std::string name = option.get_name();
  command.positionals.push_back({.value = name, .help = option.get_description()});
  if (command.passes_words_on) {
    command.operands += " [--] " + name + " ...";
    return;
  }
  const std::string operand = option.get_items_expected_max() > 1 ? name + "..." : name;
  command.operands += option.get_required() ? " " + operand : " [" + operand + "]";
}

Command command_from(const CLI::App& app) {
  Command command{.name = app.get_name(),
                  .help = app.get_description(),
                  .footer = app.get_footer(),
                  .passes_words_on = app.get_prefix_command()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    if (option->nonpositional()) {
      command.options.push_back(option_from(*option));
    } else {
      add_positional(command, *option);
    }
  }
  return command;
}

}  // namespace

Outline outline_of(const CLI::App& app) {
  Outline outline{.root = command_from(app)};
  for (const CLI::App* command :
       app.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); })) {
    outline.commands.push_back(command_from(*command));
  }
  return outline;
}

}  // namespace whofreed::manual
