#include "analyzer/manual/man_page.h"

#include <fmt/format.h>

#include <algorithm>

namespace whofreed::manual {
namespace {

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
A preloaded library watches the heap, pool allocators, MPI and GPU runtimes of a program, and writes a trace.
The report of that trace gives each double free, invalid or mismatched free, overflow, write after free and
cross-thread free, with its threads and stacks.
)";

constexpr std::string_view kLastSections = R"(.SH EXIT STATUS
\fBrun\fR and \fBmpirun\fR exit with the program's status if that is not 0 (128+N for a signal), else with
that of \fB\-\-error\-exitcode\fR if there are errors, else with 0.
They give 126 and 127 as a shell does.
Every command exits with 2 if it cannot do its job.
.SH ENVIRONMENT
A recording option is also the variable that its description names in brackets.
With those, \fBLD_PRELOAD=\fIPREFIX\fB/lib/libwhofreed.so\fR does what \fBwhofreed record\fR does.
.TP
.B WHOFREED_RUN
The run's id, which names the default folder. Without it, that is the launcher's job and step, or else the
first watched process.
.SH EXAMPLES
.nf
whofreed run \-\- ./app arguments
whofreed mpirun \-n 64 ./solver
srun whofreed record \-o trace ./solver
whofreed report \-\-format html trace > report.html
.fi
.SH SEE ALSO
The full manual is in \fIPREFIX\fB/share/doc/whofreed\fR.
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";  // so that a line may start with a dot
  for (const char letter : text) {
    if (letter == '\\') {
      escaped += "\\e";
    } else if (letter == '-') {
      escaped += "\\-";
    } else if (letter == '`') {
      escaped += "\\(ga";
    } else if (letter == '\'') {
      escaped += "\\(aq";
    } else {
      escaped += letter == '\n' ? ' ' : letter;
    }
  }
  return escaped;
}

std::string bold_list(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words)
    list += fmt::format("{}\\fB{}\\fR", list.empty() ? "" : ", ", roff(word));
  return list;
}

std::string entry(const Parameter& parameter) {
  std::string heading = bold_list(parameter.flags);
  if (!parameter.value.empty())
    heading += fmt::format("{}\\fI{}\\fR", heading.empty() ? "" : " ", roff(parameter.value));
  if (!parameter.default_value.empty())
    heading += fmt::format(" (default: {})", roff(parameter.default_value));
  return fmt::format(".TP\n{}\n{}\n", heading, roff(parameter.help));
}

std::string synopsis(const Outline& outline) {
  std::string text = ".SH SYNOPSIS\n.nf\n";
  for (const Command& command : outline.commands) {
    text += fmt::format("\\fB{} {}\\fR [\\fIOPTION\\fR...]\\fI{}\\fR\n", outline.root.name,
                        roff(command.name), roff(command.operands));
  }
  return text + ".fi\n";
}

bool has_option(const Command& command, const Parameter& option) {
  return std::ranges::find(command.options, option) != command.options.end();
}

// An option that commands share is described under the first of them.
std::string section(const Outline& outline, const Command& command) {
  std::string text =
      fmt::format(".SS {}\n{}\n", roff(command.name), roff(command.help + ". " + command.footer));
  for (const Parameter& positional : command.positionals) text += entry(positional);
  std::vector<std::vector<std::string>> shared_with(outline.commands.size());
  for (const Parameter& option : command.options) {
    if (has_option(outline.root, option)) continue;
    const auto first =
        std::ranges::find_if(outline.commands, [&](const Command& each) { return has_option(each, option); });
    if (&*first == &command) {
      text += entry(option);
    } else {
      shared_with[first - outline.commands.begin()].push_back(option.flags.back());
    }
  }
  for (size_t index = 0; index < shared_with.size(); ++index) {
    if (shared_with[index].empty()) continue;
    text += fmt::format(".PP\nAs for \\fB{}\\fR: {}.\n", roff(outline.commands[index].name),
                        bold_list(shared_with[index]));
  }
  return text;
}

}  // namespace

std::string man_page(const Outline& outline) {
  std::string page = fmt::format(".TH WHOFREED 1 \"\" \"whofreed {}\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n",
                                 WHOFREED_VERSION, outline.root.name, outline.root.help);
  page += synopsis(outline);
  page += kDescription;
  page += ".SH OPTIONS\n";
  for (const Parameter& option : outline.root.options) page += entry(option);
  page += ".SH COMMANDS\n";
  for (const Command& command : outline.commands) page += section(outline, command);
  return page.append(kLastSections);
}

}  // namespace whofreed::manual
