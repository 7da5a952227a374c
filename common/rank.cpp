#include "common/rank.h"

#include <unistd.h>

#include <algorithm>
#include <limits>

#include "common/environment.h"
#include "common/options.h"
#include "common/process_status.h"
#include "common/scanning.h"

namespace whofreed {
namespace {

using trace::RankSource;

// -1 for anything but a number that could be a rank.
int32_t count_in(std::string_view text) {
  int32_t number = -1;
  return parse_number(text, number) ? std::max(number, -1) : -1;
}

struct Launcher {
  const char* rank;
  const char* size;
  const char* job;  // tells its rank 0 of 1 from that of a job around it
  bool (*applies)() = [] { return true; };
  RankSource source = RankSource::Launcher;

  [[nodiscard]] Rank read() const {
    const int32_t number = count_in(variable(rank));
    const int32_t world_size = count_in(variable(size));
    if (number < 0 || (world_size >= 0 && number >= world_size) || !applies()) return {};
    return {number, static_cast<uint32_t>(std::max(world_size, 0)), source};
  }

  // Never 0.
  [[nodiscard]] uint32_t fingerprint() const {
    return static_cast<uint32_t>(digest(variable(job), digest(variable(size), digest(variable(rank)))) >>
                                 32) |
           1;
  }
};

// Outermost first: a scheduler starts the daemons of an mpirun, whose ranks inherit its variables.
constexpr std::array<Launcher, Lineage::kLaunchers> kKnownLaunchers{{
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_ID", [] { return !slurm_step().empty(); }},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_JOB_ID"},
    {"ALPS_APP_PE", nullptr, "ALPS_APP_ID"},
    {"PALS_RANKID", nullptr, "PALS_APID"},
    // Slurm's own PMIx plugin says no more than Slurm does.
    {"PMIX_RANK", nullptr, "PMIX_NAMESPACE",
     [] { return !variable("PMIX_NAMESPACE").starts_with("slurm.pmix."); }},
    // Hydra, which MPICH and Intel MPI share, with and without -pmi-port.
    {"PMI_ID", nullptr, "PMI_PORT", [] { return !variable("PMI_PORT").empty(); }},
    {"PMI_RANK", "PMI_SIZE", "PMI_FD"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MPIRUN_ID"},
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"},
    // torchrun and its like. A cluster's operator sets only the first two, for a whole node.
    {"RANK", "WORLD_SIZE", "MASTER_PORT",
     [] { return count_in(variable("LOCAL_RANK")) >= 0 && count_in(variable("WORLD_SIZE")) > 0; },
     RankSource::InnerLauncher},
}};

// Such as a wrapper script's copy of one launcher's variables into another's.
bool only_repeats(const Rank& inner, const Rank& outer) {
  return inner.number == outer.number && (inner.world_size == outer.world_size || inner.world_size == 0);
}

}  // namespace

Lineage Lineage::of_this_process() { return of(process_status(getpid()).name.view()); }

Lineage Lineage::of(std::string_view program) {
  Lineage lineage = parse(variable(kRankVariable));
  const Rank inherited = lineage.rank_;
  for (size_t index = 0; index < kLaunchers; ++index) {
    const Launcher& launcher = kKnownLaunchers[index];
    const Rank given = launcher.read();
    if (!given.is_known() || lineage.seen_[index] == launcher.fingerprint()) continue;
    lineage.seen_[index] = launcher.fingerprint();
    // A scheduler's size is the number of daemons, if a launcher that gives none runs inside it.
    const bool is_sized = given.world_size != 0;
    if (is_launcher_daemon(program) || (is_sized && only_repeats(given, lineage.rank_))) continue;
    lineage.rank_ = only_repeats(given, inherited) ? inherited : given;
    if (inherited.is_known() && lineage.rank_ != inherited) lineage.rank_.source = RankSource::InnerLauncher;
  }
  return lineage;
}

Lineage::Text Lineage::text() const {
  if (!rank_.is_known() && seen_ == decltype(seen_){}) return {};
  Text text(rank_.number, ',', rank_.world_size, ',', static_cast<uint16_t>(rank_.source));
  for (const uint32_t fingerprint : seen_) text << ',' << fingerprint;
  return text;
}

Lineage Lineage::parse(std::string_view text) {
  Lineage lineage;
  uint16_t source = 0;
  bool is_whole = consume_number(text, lineage.rank_.number);
  const auto next = [&](auto& number) {
    is_whole = is_whole && consume(text, ",") && consume_number(text, number);
  };
  next(lineage.rank_.world_size);
  next(source);
  for (uint32_t& fingerprint : lineage.seen_) next(fingerprint);
  lineage.rank_.source = static_cast<RankSource>(source);
  return is_whole ? lineage : Lineage();
}

bool is_launcher_daemon(std::string_view program) {
  // As the kernel cuts them.
  constexpr std::array<std::string_view, 7> kDaemons{
      "orted", "prted", "hydra_pmi_proxy", "hydra_bstrap_pr", "pmi_proxy", "mpispawn", "flux-broker"};
  return std::any_of(kDaemons.begin(), kDaemons.end(), [&](auto name) { return program.starts_with(name); });
}

std::string_view slurm_step() {
  // The steps that Slurm makes for itself have numbers just below 2^32.
  const std::string_view step = variable("SLURM_STEP_ID");
  return count_in(step) >= 0 ? step : "";
}

template <typename Visit>
bool RankList::for_each_range(Visit visit) const {
  std::string_view rest = text_;
  do {
    int32_t first = 0;
    if (!consume_number(rest, first) || first < 0) return false;
    int32_t last = first;
    if (consume(rest, "-") && (!consume_number(rest, last) || last < first)) return false;
    visit(first, last);
  } while (consume(rest, ","));
  return rest.empty();
}

bool RankList::is_valid() const {
  return text_.empty() || for_each_range([](int32_t, int32_t) {});
}

bool RankList::contains(int32_t rank) const {
  bool found = text_.empty();
  for_each_range([&](int32_t first, int32_t last) { found = found || (first <= rank && rank <= last); });
  return found;
}

int32_t RankList::lowest() const {
  int32_t lowest = text_.empty() ? 0 : std::numeric_limits<int32_t>::max();
  for_each_range([&](int32_t first, int32_t) { lowest = std::min(lowest, first); });
  return lowest;
}

}  // namespace whofreed
