#include "analyzer/manual/completion.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/pools/text.h"

namespace whofreed::manual {
namespace {

constexpr std::array<std::string_view, 5> kValuesThatAreFiles{"FILE", "PATH", "TRACE", "BINARY", "PROGRAM"};

std::string words_starting_with(std::string_view typed, const std::vector<std::string_view>& candidates) {
  std::string answer = "words\n";
  for (const std::string_view candidate : candidates) {
    if (candidate.starts_with(typed)) answer += fmt::format("{}\n", candidate);
  }
  return answer;
}

// In a value's name, capitals stand for what the user fills in: `size=N|function=NAME`.
std::string values_of(const Parameter& parameter, std::string_view typed) {
  std::vector<std::string_view> literals;
  for (const std::string_view form : pools::split(parameter.value, "|")) {
    if (std::ranges::find(kValuesThatAreFiles, form) != kValuesThatAreFiles.end()) return "files\n";
    if (form == "DIR") return "folders\n";
    if (form == "PID") return "pids\n";
    if (!form.empty() && std::islower(form.front()) != 0 && typed.find('=') == std::string_view::npos)
      literals.push_back(form.substr(0, std::min(form.find('='), form.size() - 1) + 1));
  }
  return words_starting_with(typed, literals);
}

std::string flags_of(const Command& command, std::string_view typed) {
  std::vector<std::string_view> flags;
  flags.reserve(command.options.size());
  for (const Parameter& option : command.options) flags.emplace_back(option.flags.back());
  return words_starting_with(typed, flags);
}

const Parameter* option_named(const Command& command, std::string_view word) {
  const std::string_view flag = word.substr(0, word.find('='));
  const auto found = std::ranges::find_if(command.options, [&](const Parameter& option) {
    return std::ranges::find(option.flags, flag) != option.flags.end();
  });
  return found != command.options.end() ? &*found : nullptr;
}

// The arguments of mpirun and gdb do not start with a program's name.
std::string operands_from(const Command& command, size_t start, std::string_view typed) {
  if (command.positionals.empty()) return words_starting_with(typed, {});
  const Parameter& operand = command.positionals.front();
  if (!command.passes_words_on) return values_of(operand, typed);
  return operand.value == "PROGRAM" ? fmt::format("program {}\n", start) : "files\n";
}

std::string arguments_of(const Command& command, std::span<const std::string> words) {
  const std::string_view typed = words.back();
  const size_t last = words.size() - 1;
  for (size_t index = 1; index < last; ++index) {
    if (words[index] == "--") return operands_from(command, index + 1, typed);
    const Parameter* option = option_named(command, words[index]);
    if (option == nullptr && command.passes_words_on) return operands_from(command, index, typed);
    if (option == nullptr || option->value.empty() || words[index].find('=') != std::string::npos) continue;
    if (++index == last) return values_of(*option, typed);
  }
  if (!typed.starts_with('-')) return operands_from(command, last, typed);
  const size_t equals = typed.find('=');
  const Parameter* option = equals != std::string_view::npos ? option_named(command, typed) : nullptr;
  return option != nullptr ? values_of(*option, typed.substr(equals + 1)) : flags_of(command, typed);
}

}  // namespace

std::string completion(const Outline& outline, std::span<const std::string> words) {
  if (words.size() > 1) {
    const auto command = std::ranges::find(outline.commands, words.front(), &Command::name);
    return command != outline.commands.end() ? arguments_of(*command, words) : words_starting_with("", {});
  }
  if (words.front().starts_with('-')) return flags_of(outline.root, words.front());
  std::vector<std::string_view> names;
  names.reserve(outline.commands.size());
  for (const Command& command : outline.commands) names.emplace_back(command.name);
  return words_starting_with(words.front(), names);
}

}  // namespace whofreed::manual
