#include "analyzer/launch/run.h"

#include <spdlog/spdlog.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "analyzer/launch/descriptor.h"
#include "analyzer/launch/hydra_arguments.h"
#include "analyzer/launch/launch_record.h"
#include "analyzer/launch/preload.h"
#include "analyzer/launch/rank_starter.h"
#include "analyzer/launch/supervise.h"
#include "analyzer/launch/watchable.h"
#include "analyzer/output.h"
#include "common/chosen_programs.h"

namespace whofreed {
namespace {

struct Launch {
  Program program;
  Arguments as_given;  // without what whofreed has added
  Destination destination;
  std::string only;
  Role role = Role::Program;
};

Launch prepare(const Arguments& arguments, const Options& options, Outer outer) {
  const Program program = find_program(arguments);
  if (options.only.empty() || is_chosen_file(options.only, program.path)) require_watchable(program.path);
  setenv("LD_PRELOAD", preload_list(installed_library()).c_str(), 1);
  return {program, arguments, begin_launch(options, outer), std::string(options.only)};
}

// The status for a program whose own is 0.
int report_on(const Launch& launch, const Ending& ending, const TraceSelection& selection,
              const RunOptions& options, std::FILE* out) {
  try {
    write_launch_record(launch.destination, launch.as_given, ending, launch.role, launch.only);
  } catch (const std::system_error& error) {
    spdlog::warn("{}", error.what());  // on a full disk, the evidence so far is still worth reading
  }
  try {
    const Verdict verdict = write_report({launch.destination.folder.c_str()}, selection, options.report, out);
    if (verdict == Verdict::NotWatched) return kUsageStatus;
    return verdict == Verdict::Errors ? options.error_status : 0;
  } catch (const std::runtime_error& error) {
    spdlog::error("{}", error.what());
    return kUsageStatus;
  }
}

// Before the launch starts.
TraceSelection select_only(const Destination& destination) {
  TraceSelection selection{.launch = destination.launch.c_str()};
  std::error_code unreadable;
  const std::filesystem::path folder = std::filesystem::canonical(destination.folder.view(), unreadable);
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder, unreadable))
    selection.earlier_files.insert(file);
  return selection;
}

int supervise_and_report(const Launch& launch, const RunOptions& options) {
  // After the folder is made, since the report may be meant to go in it.
  const report::File file =
      options.report_file.empty() ? nullptr : report::create_private_file(options.report_file, "the report");
  const TraceSelection selection = select_only(launch.destination);
  const Ending ending = supervise(launch.program);
  const int status = report_on(launch, ending, selection, options, file ? file.get() : stderr);
  return ending.shell_status() != 0 ? ending.shell_status() : status;
}

}  // namespace

int run(const Arguments& arguments, const RunOptions& options) {
  const Options recording = apply_flags(options.recording);
  const Launch launch = prepare(arguments, recording, Outer::Leave);
  if (!recording.records(Lineage::of_this_process().rank())) become(launch.program);
  return supervise_and_report(launch, options);
}

int run_job(const Arguments& launcher, const Arguments& arguments, const RunOptions& options) {
  const Options recording = apply_flags(options.recording);
  Program program = find_program(launcher);
  const Installation installation = installation_for_job();
  const Destination destination = begin_job(recording);
  if (!is_preload_for_srun_to_set(launcher, arguments))
    setenv("LD_PRELOAD", preload_list(installation.library).c_str(), 1);
  enlist_rank_starter(installation);
  program.arguments.resize(1);
  for (const Arguments& words : {Arguments(launcher.begin() + 1, launcher.end()), arguments}) {
    const Arguments amended = with_shim_for_hydra(words, installation.library, destination.folder.c_str());
    program.arguments.insert(program.arguments.end(), amended.begin(), amended.end());
  }
  Arguments as_given = launcher;
  as_given.insert(as_given.end(), arguments.begin(), arguments.end());
  return supervise_and_report({program, as_given, destination, std::string(recording.only), Role::Launcher},
                              options);
}

void record(const Arguments& arguments, const RecordingFlags& flags) {
  become(prepare(arguments, apply_flags(flags), Outer::StayIfJob).program);
}

}  // namespace whofreed
