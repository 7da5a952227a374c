#include "analyzer/trace_options.h"

#include <CLI/CLI.hpp>
#include <filesystem>

namespace whofreed {
namespace {

// Absolute, and without a slash at its end.
std::string existing_folder(const std::string& option, const std::string& path) {
  std::error_code error;
  std::string folder = std::filesystem::canonical(path, error);
  if (error || !std::filesystem::is_directory(folder))
    throw CLI::ValidationError(option, "'" + path + "' is not a folder");
  if (folder == "/") folder.clear();
  return folder;
}

SourceMapping source_mapping(const std::string& option, const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw CLI::ValidationError(option, "'" + text + "' is not of the form OLD=NEW");
  return {text.substr(0, equals), existing_folder(option, text.substr(equals + 1))};
}

template <typename Value>
void add_repeated(CLI::App& command, const std::string& name, const std::string& form,
                  const std::string& help, Value (*parse)(const std::string&, const std::string&),
                  std::vector<Value>& values) {
  const auto add = [=, &values](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) values.push_back(parse(name, text));
  };
  command.add_option_function<std::vector<std::string>>(name, add, help + "; may repeat")
      ->type_name(form)
      ->allow_extra_args(false);
}

}  // namespace

void add_selection_options(CLI::App& command, TraceSelection& selection) {
  CLI::Option* run = command.add_option("--run", selection.run, "Take only this run")->type_name("ID");
  CLI::Option* latest =
      command.add_flag("--latest", selection.latest, "Take only the run that began last")->excludes(run);
  command.add_flag("--all-runs", selection.all_runs, "Merge all runs in the trace")->excludes(run, latest);
}

void add_symbol_options(CLI::App& command, SymbolSearch& search) {
  add_repeated(command, "--sysroot", "DIR", "A copy of the recording machine's files", existing_folder,
               search.sysroots);
  add_repeated(command, "--debug-dir", "DIR", "A folder of debug files or unstripped binaries",
               existing_folder, search.debug_folders);
  add_repeated(command, "--source-map", "OLD=NEW", "Sources that were compiled in OLD are here in NEW",
               source_mapping, search.source_map);
  command.add_flag("--no-source", search.omit_source, "Leave out the text of source lines");
}

}  // namespace whofreed
