#include "analyzer/pools/command.h"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <memory>
#include <system_error>

#include "analyzer/output.h"
#include "analyzer/pools/listing.h"
#include "analyzer/pools/selection.h"

namespace whofreed {
namespace {

constexpr size_t kUsualDrafts = 10;

struct Request {
  std::vector<std::string> selection;
  std::string binary;
  std::string built_in;
  bool all_drafts = false;
};

std::string answer(const Request& request) {
  if (!request.built_in.empty()) return report::built_in_text(request.built_in);
  const pools::Descriptions descriptions = report::select_pools(request.selection);
  if (request.binary.empty()) return report::list_pools(descriptions.pools);
  return report::examine_binary(request.binary, descriptions.pools,
                                request.all_drafts ? SIZE_MAX : kUsualDrafts);
}

}  // namespace

void add_pools_command(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  CLI::App& command =
      *app.add_subcommand("pools", "List pool descriptions, or try them on a binary and draft more");
  command.add_option("--pools", request->selection, "As for `run`; may repeat")
      ->type_name("FILE|NAME")
      ->allow_extra_args(false);
  CLI::Option* binary =
      command.add_option("BINARY", request->binary, "A program or a library")->type_name("PATH");
  command.add_flag("--all", request->all_drafts, "Draft the less likely pools too")->needs(binary);
  command.add_option("--show", request->built_in, "Print a built-in description")
      ->type_name("NAME")
      ->excludes(binary);
  command.callback([request] {
    report::Output out(stdout, "to stdout");
    (out << answer(*request)).flush();
  });
}

}  // namespace whofreed
