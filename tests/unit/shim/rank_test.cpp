// Ranks and run ids, from each launcher's variables.
#include "common/rank.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "common/job.h"
#include "common/options.h"

namespace whofreed {
namespace {

using trace::RankSource;

constexpr const char* kSlurmTask = "SLURM_JOB_ID=12 SLURM_STEP_ID=0 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 ";
constexpr const char* kOpenMpiRank =
    "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 PMIX_RANK=5 PMIX_NAMESPACE=77 ";
constexpr Rank kFifthOfEight{5, 8, RankSource::Launcher};

class Ranks : public testing::Test {
 public:
  ~Ranks() override { environ = original_; }

 protected:
  // Leaves only these variables, which have spaces between them.
  void set(const std::string& variables) {
    std::istringstream words(variables);
    entries_.assign(std::istream_iterator<std::string>(words), {});
    pointers_.clear();
    for (std::string& entry : entries_) pointers_.push_back(entry.data());
    pointers_.push_back(nullptr);
    environ = pointers_.data();
  }

  Rank rank_with(const std::string& variables, std::string_view program = "solver") {
    set(variables);
    return Lineage::of(program).rank();
  }

  std::string handed_down(const std::string& variables, std::string_view program = "solver") {
    set(variables);
    return std::string(kRankVariable) + '=' + Lineage::of(program).text().c_str() + ' ';
  }

  std::string job_with(const std::string& variables) {
    set(variables);
    return find_job().name.c_str();
  }

 private:
  char** original_ = environ;
  std::vector<std::string> entries_;
  std::vector<char*> pointers_;
};

TEST_F(Ranks, ComeFromEachLauncher) {
  for (const char* variables :
       {kOpenMpiRank, "PMI_RANK=5 PMI_SIZE=8", "MV2_COMM_WORLD_RANK=5 MV2_COMM_WORLD_SIZE=8",
        "FLUX_TASK_RANK=5 FLUX_JOB_SIZE=8", "PALS_RANKID=5 PMI_RANK=5 PMI_SIZE=8",
        "SLURM_STEP_ID=3 SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=8 PMIX_RANK=5 PMIX_NAMESPACE=slurm.pmix.12.3"}) {
    EXPECT_EQ(rank_with(variables), kFifthOfEight) << variables;
  }
  for (const char* variables :
       {"PMIX_RANK=5", "PMI_ID=5 PMI_PORT=head:4000", "ALPS_APP_PE=5", "PALS_RANKID=5"})
    EXPECT_EQ(rank_with(variables), (Rank{5, 0, RankSource::Launcher})) << variables;
}

TEST_F(Ranks, AreNotMadeOfLookalikes) {
  for (const char* variables :
       {"", "SLURM_JOB_ID=12 SLURM_PROCID=0 SLURM_NTASKS=8", "SLURM_PROCID=0 SLURM_STEP_ID=4294967290",
        "RANK=1", "RANK=1 WORLD_SIZE=2", "PMI_ID=1", "PMI_RANK=-1", "PMI_RANK=1x", "PMI_RANK=99999999999",
        "PMI_RANK=2 PMI_SIZE=2", "WHOFREED_LINEAGE=3,4"}) {
    EXPECT_EQ(rank_with(variables), Rank()) << variables;
  }
}

TEST_F(Ranks, OfAnMpirunOutrankItsDaemonsTask) {
  const std::string task = kSlurmTask;
  EXPECT_EQ(rank_with(task + kOpenMpiRank), kFifthOfEight);
  EXPECT_EQ(rank_with(task + "PMIX_RANK=1"), (Rank{1, 0, RankSource::Launcher}));
  for (const char* daemon : {"orted", "prted", "hydra_pmi_proxy"}) {
    EXPECT_EQ(rank_with(task, daemon), Rank());
    const std::string from_daemon = handed_down(task, daemon) + task;
    EXPECT_EQ(rank_with(from_daemon, "ssh"), Rank());
    EXPECT_EQ(rank_with(from_daemon + kOpenMpiRank), kFifthOfEight);
  }
}

TEST_F(Ranks, StayWithChildrenWhateverIsStripped) {
  const std::string parent = handed_down(std::string(kSlurmTask) + kOpenMpiRank);
  for (const char* kept :
       {"", kSlurmTask, kOpenMpiRank, "PMIX_RANK=5", "PMI_RANK=5", "RANK=5 WORLD_SIZE=8 LOCAL_RANK=0"})
    EXPECT_EQ(rank_with(parent + kept), kFifthOfEight) << kept;
}

TEST_F(Ranks, OfAnInnerLauncherReplaceTheOuterOnes) {
  const std::string task = handed_down(kSlurmTask) + kSlurmTask;
  const Rank inner{5, 8, RankSource::InnerLauncher};
  EXPECT_EQ(rank_with(task + "RANK=5 WORLD_SIZE=8 LOCAL_RANK=1"), inner);
  EXPECT_EQ(rank_with(task + kOpenMpiRank), inner);
  EXPECT_EQ(rank_with(handed_down(kOpenMpiRank) + kOpenMpiRank + kSlurmTask),
            (Rank{1, 2, RankSource::InnerLauncher}));
}

TEST_F(Ranks, OfTheShellAroundALauncherAreDropped) {
  const std::string shell = "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 SLURM_STEP_ID=";
  set(shell + "0");
  Lineage lineage = Lineage::of("whofreed");
  lineage.drop_rank();
  const std::string job = std::string(kRankVariable) + '=' + lineage.text().c_str() + ' ' + shell;
  EXPECT_EQ(rank_with(job + "0", "srun"), Rank());
  EXPECT_EQ(rank_with(job + "1"), (Rank{0, 1, RankSource::Launcher}));
}

TEST_F(Ranks, NameTheInnermostJob) {
  const std::string task = kSlurmTask;
  EXPECT_EQ(job_with("SLURM_JOB_ID=12"), "");
  EXPECT_EQ(job_with(task + "PMIX_NAMESPACE=slurm.pmix.12.0"), "slurm-12.0");
  EXPECT_EQ(job_with(task + "SLURM_RESTART_COUNT=1"), "slurm-12.0-restart1");
  EXPECT_EQ(job_with(task + "FLUX_JOB_ID=f2"), "flux-f2");
  EXPECT_EQ(job_with(task + "PMI_RANK=0 I_MPI_HYDRA_UUID=9d26"), "hydra-9d26");
  const std::string keyed = std::string(kOpenMpiRank) + "OMPI_MCA_orte_precondition_transports=";
  EXPECT_EQ(job_with(task + keyed + "a"), job_with(keyed + "a"));
  EXPECT_NE(job_with(keyed + "a"), job_with(keyed + "b"));
}

TEST(RunIds, BelongToTheFirstJobThatClaimsThem) {
  namespace fs = std::filesystem;
  std::string folder = fs::temp_directory_path() / "whofreed-test.XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  const Job first{.starter = getpid()};
  const Job second{.starter = getppid()};
  EXPECT_TRUE(claim_run(first, "run", folder));
  EXPECT_FALSE(claim_run(second, "run", folder));
  EXPECT_TRUE(claim_run(first, "run", folder));
  EXPECT_TRUE(claim_run(second, "run-2", folder));

  // As if a job on other hosts had left them yesterday.
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    fs::resize_file(file, 0);
    fs::last_write_time(file, file.last_write_time() - std::chrono::hours(24));
  }
  EXPECT_FALSE(claim_run(first, "run", folder));
  fs::remove_all(folder);
}

TEST(RankLists, HoldNumbersAndRanges) {
  const RankList list("9,4-7,2");
  std::vector<int32_t> held;
  for (int32_t rank = -1; rank < 12; ++rank) {
    if (list.contains(rank)) held.push_back(rank);
  }
  EXPECT_THAT(held, testing::ElementsAre(2, 4, 5, 6, 7, 9));
  EXPECT_EQ(list.lowest(), 2);
  EXPECT_TRUE(RankList().contains(12345));
  for (const char* text : {"a", ",", "1,", "1,,2", "-1", "1-", "3-2", "1-2-3", "1 2", "0--1", "99999999999"})
    EXPECT_FALSE(RankList(text).is_valid()) << text;
}

}  // namespace
}  // namespace whofreed
