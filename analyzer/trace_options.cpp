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

SourceMapping source_mapping(const std::string& text) {
  const std::string option = "--source-map";
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw CLI::ValidationError(option, "'" + text + "' is not of the form OLD=NEW");
  return {text.substr(0, equals), existing_folder(option, text.substr(equals + 1))};
}

}  // namespace

void add_repeating(CLI::App& command, const std::string& flag, const std::string& value_name,
                   const std::string& help, const std::function<void(const std::string&)>& take) {
  command.add_option_function<std::string>(flag, take, help)->type_name(value_name)->trigger_on_parse();
}

CLI::Option& add_traces(CLI::App& command, TraceRequest& request) {
  TraceSelection& selection = request.selection;
  CLI::Option* run = command.add_option("--run", selection.run, "Take only this run")->type_name("ID");
  CLI::Option* latest =
      command.add_flag("--latest", selection.latest, "Take only the run that began last")->excludes(run);
  command.add_flag("--all-runs", selection.all_runs, "Merge all runs in the trace")->excludes(run, latest);
  return *command.add_option("TRACE", request.paths, "Trace folders, files or packs")
              ->required()
              ->type_name("PATH");
}

void add_symbol_options(CLI::App& command, SymbolSearch& search) {
  add_repeating(
      command, "--sysroot", "DIR", "A copy of the recording machine's files; may repeat",
      [&search](const std::string& path) { search.sysroots.push_back(existing_folder("--sysroot", path)); });
  add_repeating(command, "--debug-dir", "DIR", "A folder of debug files or unstripped binaries; may repeat",
                [&search](const std::string& path) {
                  search.debug_folders.push_back(existing_folder("--debug-dir", path));
                });
  add_repeating(command, "--source-map", "OLD=NEW",
                "Sources that were compiled in OLD are here in NEW; may repeat",
                [&search](const std::string& text) { search.source_map.push_back(source_mapping(text)); });
  command.add_flag("--no-source", search.omit_source, "Leave out the text of source lines");
}

}  // namespace whofreed
