// What the command's definitions say about themselves, as plain data.
#pragma once

#include <string>
#include <vector>
#include "analyzer/command_line.h"

namespace whofreed::manual {

struct Parameter {
  std::vector<std::string> flags;  // with their dashes; none for a positional
  std::string value;               // such as `DIR` or `text|json`; empty if it takes none
  std::string default_value;
  std::string help;

  bool operator==(const Parameter&) const = default;
};

struct Command {
  std::string name;
  std::string help;
  std::string footer;
  std::vector<Parameter> options;
  std::vector<Parameter> positionals;
  std::string operands;  // the positionals, as in a synopsis
  bool passes_words_on;  // from the first word that is no option, all are another program's
};

struct Outline {
  Command root;
  std::vector<Command> commands;
};

Outline outline_of(const CLI::App& app);

}  // namespace whofreed::manual
