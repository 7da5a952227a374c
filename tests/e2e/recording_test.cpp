// The recording options, the trace's files, and which processes are in it.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::SizeIs;

using Recording = Sandbox;

TEST_F(Recording, NeedsNoLauncher) {
  const Outcome outcome = shell("install_in .; LD_PRELOAD=$PWD/lib/libwhofreed.so error_path_frees_twice");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "went on\n");
  EXPECT_THAT(outcome.err, HasSubstr("double-free"));
  EXPECT_THAT(outcome.err, HasSubstr(output_of("printf %s whofreed.*")));
  EXPECT_THAT(report("whofreed.*").problems(), ElementsAre("double-free"));
}

TEST_F(Recording, WithoutLauncherKeepsChildrenInOneFolder) {
  output_of(
      "install_in .; mkdir sub; LD_PRELOAD=$PWD/lib/libwhofreed.so bash -c 'cd sub; error_path_frees_twice; "
      ":'");
  EXPECT_EQ(output_of("find . -name 'whofreed.*' | wc -l"), "1\n");
  EXPECT_THAT(report("whofreed.*").problems(), ElementsAre("double-free"));
}

TEST_F(Recording, AnnouncesARepeatedErrorOnce) {
  EXPECT_EQ(output_of("whofreed record -o trace four_threads_race_to_free 2>&1 | wc -l"), "1\n");
}

TEST_F(Recording, CanStopAtTheFirstError) {
  const Outcome outcome = shell("whofreed run -o trace --on-error abort every_wrong_pairing");
  EXPECT_EQ(outcome.status, 134);
  EXPECT_THAT(report().problems(), ElementsAre("mismatched-free"));
}

TEST_F(Recording, DoesNotStopAtANote) {
  EXPECT_EQ(shell("whofreed run --on-error abort rare_free_by_other_thread").status, 0);
}

TEST_F(Recording, LimitsTheDepthOfAllButTheFaultyCall) {
  shell("whofreed record -o trace --depth 1 error_path_frees_twice");
  const Finding finding = report().findings.at(0);
  EXPECT_THAT(finding.event("alloc").stack, ElementsAre(Field(&Frame::function, "read_request")));
  EXPECT_THAT(finding.event("free").stack, ElementsAre(Field(&Frame::function, "parse")));
  EXPECT_THAT(finding.event("bad-free").stack, Contains(Field(&Frame::function, "_start")));
}

TEST_F(Recording, HoldsFreedBlocksBackUpToTheQuarantineSize) {
  EXPECT_THAT(output_of("whofreed record address_reuse"), HasSubstr("held back"));
  EXPECT_THAT(output_of("whofreed record --quarantine 0 address_reuse"), HasSubstr("reused"));
  EXPECT_THAT(output_of("whofreed record --quarantine 4K address_reuse"), HasSubstr("reused"));
}

TEST_F(Recording, FindsADoubleFreeWithoutQuarantine) {
  shell("whofreed record -o trace --quarantine 0 error_path_frees_twice");
  EXPECT_THAT(report().problems(), ElementsAre("double-free"));
}

TEST_F(Recording, ServesSmallBlocksFromTheChosenHeap) {
  EXPECT_THAT(output_of("whofreed record address_reuse"), HasSubstr("from elsewhere"));
  EXPECT_THAT(output_of("whofreed record --heap system address_reuse"), HasSubstr("from glibc"));
}

TEST_F(Recording, WorksInALimitedAddressSpace) {
  EXPECT_EQ(shell("ulimit -v 400000; whofreed record -o trace three_threads_one_message").status, 0);
  EXPECT_THAT(report().problems(), ElementsAre("double-free"));
}

TEST_F(Recording, ExpandsVariablesInTheFolderOnce) {
  output_of("JOB='7%' whofreed record -o 'jobs/%q{JOB} of 100%%' sh -c 'cd /; error_path_frees_twice'");
  EXPECT_THAT(report("'jobs/7% of 100%'").problems(), ElementsAre("double-free"));
}

TEST_F(Recording, NamesTheFolderAfterTheRun) {
  output_of("for task in 1 2; do SLURM_JOB_ID=12 SLURM_STEP_ID=0 whofreed record true; done");
  EXPECT_THAT(report("whofreed.slurm-12.0").processes, SizeIs(2));
}

TEST_F(Recording, IsPrivateWhateverTheUmask) {
  EXPECT_EQ(
      output_of("umask 0; whofreed run -o trace sh -c 'ls >/dev/null'; stat -c %a trace trace/* | uniq"),
      "700\n600\n");
}

TEST_F(Recording, DoesNotGrowWithRepeats) {
  shell(
      "whofreed record -o trace write_after_free_then_busy; whofreed record -o trace "
      "four_threads_race_to_free");
  EXPECT_EQ(output_of("find trace -type f -size -200k | wc -l"), "2\n");
}

TEST_F(Recording, FollowsChildren) {
  shell("whofreed run -o trace sh -c 'echo then_aborts | xargs env; sleep 0 & wait'");
  const Report json = report();
  EXPECT_THAT(json.problems(), Contains("double-free"));
  EXPECT_THAT(json.processes,
              IsSupersetOf({Field(&Process::command, std::vector<std::string>{"then_aborts"}),
                            Field(&Process::command, std::vector<std::string>{"sleep", "0"})}));
}

TEST_F(Recording, FollowsChildrenWithAMadeUpEnvironmentUnseen) {
  EXPECT_EQ(output_of("whofreed record env -i ONLY=this /usr/bin/env /usr/bin/env"), "ONLY=this\n");
  shell(
      R"(whofreed record -o trace --depth 1 env -i /bin/sh -c '"$0"; :' "$PROGRAMS/gcc/error_path_frees_twice")");
  EXPECT_THAT(report().findings.at(0).event("alloc").stack, SizeIs(1));
}

TEST_F(Recording, FollowsChildrenThatPreloadSomethingElse) {
  shell("whofreed record -o trace env LD_PRELOAD=libm.so.6 error_path_frees_twice");
  EXPECT_THAT(report().problems(), ElementsAre("double-free"));
}

TEST_F(Recording, LetsChildrenRunWhoseFolderIsGone) {
  EXPECT_EQ(output_of("whofreed record -o trace sh -c 'rm -r trace; : > trace; /bin/echo ran'"), "ran\n");
}

}  // namespace
}  // namespace whofreed::e2e
