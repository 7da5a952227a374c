#include "analyzer/pack/command.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "analyzer/pack/format.h"
#include "analyzer/pack/make.h"
#include "analyzer/prose.h"
#include "analyzer/trace_options.h"

namespace whofreed {
namespace {

// In the current folder, after the trace.
std::string default_pack_name(const std::filesystem::path& trace) {
  std::error_code ignored;
  const std::string name = std::filesystem::canonical(trace, ignored).filename();
  return name.ends_with(pack::kFileSuffix) ? name : name + std::string(pack::kFileSuffix);
}

void tell_contents(const report::PackContents& contents, const std::string& path) {
  for (const std::string& problem : contents.problems) spdlog::warn("{}", report::printable(problem));
  std::error_code ignored;
  spdlog::info("wrote {} ({}): {}{}, with the symbols of {}", report::printable(path),
               report::byte_size(std::filesystem::file_size(path, ignored)),
               report::counted(contents.processes, "process"),
               contents.histories > 0 ? " and their history" : "",
               report::counted(contents.binaries, "file"));
  spdlog::info("it holds command lines, paths, and the names of hosts, threads and functions{}",
               contents.has_block_bytes ? "; and up to 64 bytes of each damaged block" : "");
  spdlog::info("it holds {}", contents.source_lines == 0
                                  ? "no source code"
                                  : report::counted(contents.source_lines, "line") +
                                        " of source code, which --no-source leaves out");
}

}  // namespace

void add_pack_command(CLI::App& app) {
  const auto request = std::make_shared<report::PackRequest>();
  CLI::App& command =
      *app.add_subcommand("pack", "Put a trace and its symbols into one file, to read elsewhere");
  command
      .add_option("-o,--output", request->output,
                  "The file to write; by default TRACE.wfpack, in this folder")
      ->type_name("FILE");
  command.add_flag("--force", request->replace, "Replace that file if it exists");
  add_symbol_options(command, request->options.symbols);
  add_traces(command, *request);
  command.callback([request] {
    if (request->output.empty()) request->output = default_pack_name(request->paths.front());
    tell_contents(report::make_pack(*request), request->output);
  });
}

}  // namespace whofreed
