#include "analyzer/launch/hydra_arguments.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

#include "analyzer/launch/preload.h"
#include "analyzer/launch/recording.h"

namespace whofreed {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPreload = "LD_PRELOAD";
constexpr std::string_view kPreloadWithValue = "LD_PRELOAD=";

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Hydra takes one dash or two, and a first value after `=`.
struct Option {
  explicit Option(std::string_view word) {
    const size_t equals = word.find('=');
    name = word.substr(0, equals);
    name.erase(0, name.find_first_not_of('-'));
    if (equals != std::string_view::npos) values.emplace_back(word.substr(equals + 1));
  }

  [[nodiscard]] bool sets_variable() const { return is_one_of(name, {"env", "genv"}); }
  [[nodiscard]] bool withholds_environment() const {
    return is_one_of(name, {"envnone", "genvnone", "envlist", "genvlist"});
  }

  // An unknown option is taken to have a value.
  [[nodiscard]] bool takes(std::string_view next) const {
    if (sets_variable())
      return values.empty() || (values.size() == 1 && values[0].find('=') == std::string::npos);
    const bool is_switch =
        name.starts_with("enable-") || name.starts_with("disable-") ||
        is_one_of(name, {"envnone", "genvnone", "envall", "genvall", "l", "prepend-rank", "v", "verbose",
                         "print-all-exitcodes", "profile", "pmi-port", "skip-launch-node"});
    return values.empty() && !is_switch && !next.starts_with('-');
  }

  std::string name;
  Arguments values;
};

class Amender {
 public:
  Amender(fs::path library, fs::path folder) : library_(std::move(library)), folder_(std::move(folder)) {}

  // Options, a program and its arguments, any number of times with colons between them.
  Arguments amend(const Arguments& words) {
    Arguments amended;
    bool is_in_options = true;
    for (auto word = words.begin(); word != words.end();) {
      if (!is_in_options || !word->starts_with('-') || *word == "--") {
        is_in_options = *word == ":";
        amended.push_back(*word++);
        continue;
      }
      const auto first = word++;
      Option option(*first);
      while (word != words.end() && option.takes(*word)) option.values.push_back(*word++);
      amended.insert(amended.end(), first, word);
      // Other launchers have an --env too, so only the value changes and never the spelling.
      if (!option.values.empty()) amend_ending(amended.back(), option);
      // With two dashes it may be another launcher's, which has no -genv.
      if (option.withholds_environment() && !first->starts_with("--")) is_environment_withheld_ = true;
    }
    return amended;
  }

  // To go before the user's options, which then override them.
  [[nodiscard]] Arguments global_options() const {
    if (!is_environment_withheld_) return {};
    Arguments words{"-genv", std::string(kPreload),
                    is_preload_listed_ ? preload_list(library_) : library_.string()};
    for (const auto& [name, value] : variables_starting_with(kVariablePrefix)) {
      if (!value.empty()) words.insert(words.end(), {"-genv", name, value});
    }
    return words;
  }

 private:
  // `word` ends with the option's last value.
  void amend_ending(std::string& word, const Option& option) {
    const std::string& first = option.values.front();
    const std::string& last = option.values.back();
    const auto replace = [&](const std::string& ending, const std::string& by) {
      word.replace(word.size() - ending.size(), ending.size(), by);
    };
    if (option.sets_variable() && first == kPreload && option.values.size() == 2) {
      replace(last, preload_list(library_, last));
    } else if (option.sets_variable() && first.starts_with(kPreloadWithValue)) {
      const std::string users = first.substr(kPreloadWithValue.size());
      replace(users, preload_list(library_, users));
    } else if (option.name == "configfile") {
      replace(last, amend_file(last));
    } else if (option.withholds_environment() && first.find(kPreload) != std::string::npos) {
      is_preload_listed_ = true;
    }
  }

  // Each line is one program's words, with no quoting. A comment runs from # to its end.
  std::string amend_file(const std::string& path) {
    std::error_code unreadable;
    if (is_in_file_ || !fs::is_regular_file(path, unreadable)) return path;
    is_in_file_ = true;
    std::string text;
    bool differs = false;
    std::ifstream given(path);
    for (std::string line; std::getline(given, line);) {
      std::istringstream stream(line.substr(0, line.find('#')));
      const Arguments words{std::istream_iterator<std::string>(stream), {}};
      const Arguments amended = amend(words);
      differs = differs || amended != words;
      text += fmt::format("{}\n", fmt::join(amended, " "));
    }
    if (!differs) return path;
    std::string copy = folder_ / fmt::format("configfile.{}", getpid());
    if (!(std::ofstream(copy) << text << std::flush)) throw std::runtime_error("cannot write " + copy);
    return copy;
  }

  fs::path library_;
  fs::path folder_;
  bool is_environment_withheld_ = false;
  bool is_preload_listed_ = false;
  bool is_in_file_ = false;
};

}  // namespace

Arguments with_shim_for_hydra(const Arguments& arguments, const fs::path& library, const fs::path& folder) {
  Amender amender(library, folder);
  const Arguments amended = amender.amend(arguments);
  Arguments words = amender.global_options();
  words.insert(words.end(), amended.begin(), amended.end());
  return words;
}

}  // namespace whofreed
