#include "analyzer/launch/rank_starter.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "analyzer/launch/recording.h"
#include "analyzer/launch/watchable.h"
#include "analyzer/prose.h"

namespace whofreed {
namespace {

constexpr std::string_view kAgentWord = "start-rank";
// Open MPI's before version 5, and since.
constexpr std::array kAgentVariables{"OMPI_MCA_orte_fork_agent", "PRTE_MCA_odls_base_exec_agent"};
constexpr const char* kPrologVariable = "SLURM_TASK_PROLOG";
constexpr const char* kUsersPrologVariable = "SLURM_USERS_TASK_PROLOG";
constexpr size_t kLongestPrologLine = 4094;

// A variable travels with one of these before its name.
constexpr std::string_view kOpenMpi = "OMPI_";
constexpr std::string_view kSlurm = "SLURM_";
constexpr const char* kLibraryVariable = "WHOFREED_LIBRARY";  // never arrives under its own name

void enlist_as_agent(const char* name, const Installation& installation) {
  const std::string_view users = variable(name);
  if (users.find(kAgentWord) != std::string_view::npos) return;
  const std::string agent =
      fmt::format("{} {}{}{}", installation.command.string(), kAgentWord, users.empty() ? "" : " ", users);
  setenv(name, agent.c_str(), 1);
}

void enlist_as_prolog(const Installation& installation) {
  const std::string_view users = variable(kPrologVariable);
  if (!users.empty() && std::filesystem::path(users).filename() != kCommandName)
    setenv(kUsersPrologVariable, users.data(), 1);
  setenv(kPrologVariable, installation.command.c_str(), 1);
}

// Sets those that did not arrive under their own name, and LD_PRELOAD. Returns what it has set.
Variables unpack(std::string_view carrier) {
  Variables changed;
  for (const auto& [carried_name, value] :
       variables_starting_with(fmt::format("{}{}", carrier, kVariablePrefix))) {
    const std::string name = carried_name.substr(carrier.size());
    if (name == kLibraryVariable) {
      changed["LD_PRELOAD"] = preload_list(value);
    } else if (std::getenv(name.c_str()) == nullptr) {
      changed[name] = value;
    }
  }
  for (const auto& [name, value] : changed) setenv(name.c_str(), value.c_str(), 1);
  return changed;
}

// Open MPI looks in the folders of --path before PATH, and in the rank's own after it.
Program find_as_open_mpi_does(const Arguments& arguments) {
  const std::string_view first = variable("OMPI_exec_path");
  return find_program(arguments, fmt::format("{}{}{}:.", first, first.empty() ? "" : ":", search_path()));
}

int become_rank(const Arguments& arguments) {
  unpack(kOpenMpi);
  try {
    const Program program = find_as_open_mpi_does(arguments);
    try {
      require_watchable(program.path);
    } catch (const CannotStart& refusal) {
      // The job's other programs may be the ones of interest.
      spdlog::warn("{}", report::printable(refusal.what()));
    }
    become(program);
  } catch (const CannotStart& failure) {
    spdlog::error("{}", report::printable(failure.what()));
    return failure.status();
  }
}

// Slurm takes each line of a task prolog's output for an order.
int serve_as_prolog() {
  for (const auto& [name, value] : unpack(kSlurm)) {
    const std::string line = fmt::format("export {}={}", name, value);
    if (line.size() <= kLongestPrologLine && line.find('\n') == std::string::npos) std::puts(line.c_str());
  }
  std::fflush(stdout);
  const std::string users(variable(kUsersPrologVariable));
  if (users.empty()) return 0;
  hand_down_no_rank();
  become({users, {users}});
}

}  // namespace

void enlist_rank_starter(const Installation& installation) {
  Variables carried = variables_starting_with(kVariablePrefix);
  carried[kLibraryVariable] = installation.library;
  for (const std::string_view carrier : {kOpenMpi, kSlurm}) {
    for (const auto& [name, value] : carried)
      setenv(fmt::format("{}{}", carrier, name).c_str(), value.c_str(), 1);
  }
  for (const char* name : kAgentVariables) enlist_as_agent(name, installation);
  enlist_as_prolog(installation);
}

bool is_preload_for_srun_to_set(const Arguments& launcher, const Arguments& arguments) {
  const auto is_srun = [](const std::string& word) {
    return std::filesystem::path(word).filename() == "srun";
  };
  const auto lists_it = [](std::string_view word) {
    return word.find("ALL") != std::string_view::npos && word.find("LD_PRELOAD=") != std::string_view::npos;
  };
  return std::ranges::any_of(launcher, is_srun) &&
         (std::ranges::any_of(launcher, lists_it) || std::ranges::any_of(arguments, lists_it) ||
          lists_it(variable("SLURM_EXPORT_ENV")));
}

std::optional<int> start_rank_if_asked(const Arguments& arguments) {
  if (arguments.size() > 1 && arguments.front() == kAgentWord)
    return become_rank({arguments.begin() + 1, arguments.end()});
  if (arguments.empty() && variable("SLURM_SCRIPT_CONTEXT") == "prolog_task") return serve_as_prolog();
  return std::nullopt;
}

}  // namespace whofreed
