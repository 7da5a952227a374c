#include "common/job.h"

#include <sys/stat.h>

#include <ctime>

#include "common/destination.h"
#include "common/environment.h"
#include "common/process_status.h"
#include "common/rank.h"
#include "common/system_calls.h"

namespace whofreed {
namespace {

constexpr int kMostWrappers = 16;
// Hosts' clocks differ, and a large job's daemons take a while to start.
constexpr time_t kLongestLaunchSeconds = 300;

bool is_set(const char* name) { return !variable(name).empty(); }

// The nearest ancestor with a name that starts as one of these, or 0.
int ancestor_named(std::initializer_list<std::string_view> names) {
  int pid = getppid();
  for (int step = 0; step < kMostWrappers && pid != 0; ++step) {
    const ProcessStatus status = process_status(pid);
    const auto matches = [&](std::string_view name) { return status.name.view().starts_with(name); };
    if (std::any_of(names.begin(), names.end(), matches)) return pid;
    pid = status.parent;
  }
  return 0;
}

// MPICH's Hydra tells ranks nothing about their job, but each proxy has the address of the one mpiexec.
Job hydra_job() {
  if (is_set("I_MPI_HYDRA_UUID")) return {RunId("hydra-", variable("I_MPI_HYDRA_UUID"))};
  const int proxy = ancestor_named({"hydra_pmi_proxy"});
  constexpr std::string_view kOption = "--control-port";
  std::array<char, 1024> buffer{};
  const std::string_view arguments =
      read_process_file(proxy, "cmdline", std::span(buffer).first(buffer.size() - 2));
  const size_t option = arguments.find(kOption);
  if (option == std::string_view::npos) return {};
  Job job{RunId("hydra-"), proxy};
  for (const char letter : std::string_view(&buffer[option + kOption.size() + 1]))
    job.name << (letter == ':' ? '-' : letter);
  return job;
}

// The namespace comes from mpirun's host and pid. Before version 5 there is also a random key.
Job open_mpi_job() {
  Job job{RunId(variable("PMIX_NAMESPACE"))};
  if (const std::string_view key = variable("OMPI_MCA_orte_precondition_transports"); !key.empty()) {
    job.name << (job.name.empty() ? "ompi-" : "-") << (digest(key) >> 32);
  } else {
    job.starter = ancestor_named({"prte", "orte", "mpirun", "mpiexec"});
  }
  return job;
}

Job slurm_job() {
  Job job{RunId("slurm-", variable("SLURM_JOB_ID"), '.', variable("SLURM_STEP_ID"))};
  // A job that is queued again keeps its number.
  if (is_set("SLURM_RESTART_COUNT")) job.name << "-restart" << variable("SLURM_RESTART_COUNT");
  return job;
}

Job torchrun_job() {
  const int agent = ancestor_named({"torchrun", "pt_elastic"});
  if (agent == 0) return {};
  return {RunId("torchrun-", variable("MASTER_ADDR"), '-', variable("MASTER_PORT")), agent};
}

// A terminal or a CI runner may be a service too, and hands INVOCATION_ID down to all that is run in it.
bool is_started_by_systemd() {
  return is_set("INVOCATION_ID") && variable("SYSTEMD_EXEC_PID") == FixedText<16>(getpid()).view();
}

bool was_made_long_before(const Path& path, uint64_t start_ticks) {
  const File file(path.c_str(), O_RDONLY | O_CREAT | O_NOFOLLOW);
  struct stat status {};
  if (kernel(SYS_fstat, file.descriptor(), &status) != 0) return false;
  timespec since_boot{};
  clock_gettime(CLOCK_BOOTTIME, &since_boot);
  const time_t age = since_boot.tv_sec - static_cast<time_t>(start_ticks) / sysconf(_SC_CLK_TCK);
  return status.st_mtime < time(nullptr) - age - kLongestLaunchSeconds;
}

// Only one host's processes append to the file, so that is atomic on a network file system too.
bool is_first_to_sign(const Path& path, std::string_view signature) {
  const File file(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW);
  std::array<char, 64> first{};
  const auto read_first = [&] {
    return kernel(SYS_pread64, file.descriptor(), first.data(), signature.size(), 0) > 0;
  };
  const auto sign = [&] {
    return kernel(SYS_write, file.descriptor(), signature.data(), signature.size()) > 0;
  };
  const bool is_signed = read_first() || (sign() && read_first());
  return !is_signed || signature == first.data();
}

}  // namespace

// Innermost first: an mpirun may run inside a scheduler's step, or start its daemons as one.
Job find_job() {
  if (is_set("OMPI_COMM_WORLD_RANK") && (is_set("PMIX_NAMESPACE") || is_set("OMPI_MCA_ess_base_jobid")))
    return open_mpi_job();
  if (is_set("PMI_RANK") || is_set("PMI_ID")) {
    if (const Job job = hydra_job(); !job.name.empty()) return job;
  }
  if (is_set("MPIRUN_ID")) return {RunId("mvapich-", variable("MPIRUN_ID")), ancestor_named({"mpispawn"})};
  if (is_set("FLUX_JOB_ID")) return {RunId("flux-", variable("FLUX_JOB_ID"))};
  if (is_set("SLURM_JOB_ID") && is_set("SLURM_STEP_ID")) return slurm_job();
  if (is_set("PALS_APID")) return {RunId("pals-", variable("PALS_APID"))};
  if (is_set("ALPS_APP_ID")) return {RunId("alps-", variable("ALPS_APP_ID"))};
  if (is_set("PMIX_NAMESPACE")) return open_mpi_job();
  if (is_started_by_systemd()) return {RunId("systemd-", variable("INVOCATION_ID"))};
  return is_set("LOCAL_RANK") ? torchrun_job() : Job();
}

// In milliseconds, since a container that restarts has the same pid each time.
RunId name_run_after_process() { return RunId(wall_clock() / 1'000'000, '-', getpid()); }

bool claim_run(const Job& job, std::string_view run, std::string_view folder) {
  const uint64_t started = start_ticks(job.starter);
  if (started == 0) return true;
  // The first file tells a job on other hosts, and the second one on this host.
  Path claim(folder, "/.job-", digest(run));
  if (was_made_long_before(claim, started)) return false;
  return is_first_to_sign(claim << '-' << digest(host_name().view()),
                          FixedText<64>(job.starter, ' ', started, '\n').view());
}

}  // namespace whofreed
