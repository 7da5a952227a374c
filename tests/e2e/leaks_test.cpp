// --leaks where the search cannot be made in the usual way, and in a program that goes on running.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Leaks : public Sandbox {
 protected:
  // The sizes of the leaked blocks, and last "unsearched" if no search has ended.
  std::vector<std::string> verdict() {
    const Report seen = report();
    std::vector<std::string> words;
    for (const Finding& finding : seen.findings) {
      if (finding.severity != "note") words.push_back(finding.kind + ' ' + finding.fields.at("size"));
    }
    if (seen.processes.at(0).fields.at("leak_scans") == "0") words.emplace_back("unsearched");
    return words;
  }

  std::vector<std::string> verdict_on(const std::string& command, int status = 0) {
    EXPECT_EQ(shell("rm -rf trace; record='whofreed record -o trace --leaks'; " + command).status, status)
        << command;
    return verdict();
  }
};

TEST_F(Leaks, OneThreadNeedsNoPtrace) {
  EXPECT_THAT(verdict_on("$record loses_a_block refuse"), ElementsAre("leak 48"));
  EXPECT_THAT(verdict_on("$record loses_a_block kill"), ElementsAre("leak 48"));
  EXPECT_THAT(verdict_on("strace -f -o /dev/null $record loses_a_block"), ElementsAre("leak 48"));
}

TEST_F(Leaks, ThreadsThatCannotBeStoppedMeanNoSearch) {
  EXPECT_THAT(verdict_on("$record loses_a_block thread refuse"), ElementsAre("unsearched"));
  EXPECT_THAT(verdict_on("$record loses_a_block thread kill"), ElementsAre("unsearched"));
  EXPECT_THAT(verdict_on("strace -f -o /dev/null $record loses_a_block thread"), ElementsAre("unsearched"));
  EXPECT_THAT(output_of("whofreed report trace"), HasSubstr("ptrace"));
}

TEST_F(Leaks, AfterAChangeOfUserThreadsAreStoppedOnlyIfTheProgramAllowsIt) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can drop privileges";
  EXPECT_THAT(verdict_on("$record loses_a_block thread change-user"), ElementsAre("unsearched"));
  EXPECT_THAT(verdict_on("$record loses_a_block thread change-user allow-tracing"), ElementsAre("leak 48"));
}

TEST_F(Leaks, AreFoundAfterTheFirstThreadHasEnded) {
  EXPECT_THAT(verdict_on("$record loses_a_block thread end-first-thread"), ElementsAre("leak 48"));
}

TEST_F(Leaks, AreFoundAtTermination) {
  EXPECT_THAT(verdict_on("$record loses_a_block thread terminate; exit", 143), ElementsAre("leak 48"));
}

TEST_F(Leaks, AreThoseOfTheLatestSearch) {
  output_of(R"(whofreed record -o trace --leaks loses_a_block thread wait go find > out &
    await test -s out
    for turn in 1 2; do whofreed snapshot $!; done
    whofreed report --format json trace > running.json
    touch go; wait $!)");
  const Report running = parse_report(output_of("cat running.json"));
  ASSERT_THAT(running.problems(), ElementsAre("leak"));
  EXPECT_EQ(running.findings.at(0).fields.at("count"), "1");
  EXPECT_THAT(verdict(), IsEmpty());
}

TEST_F(Leaks, SearchesInterruptNoWaitAndLetOneTimeOut) {
  EXPECT_EQ(
      output_of(
          "timeout -s KILL 20 whofreed record -o trace --leaks --check-every 50ms waits_through_searches"),
      "timed out\n");
  EXPECT_THAT(verdict(), IsEmpty());
  EXPECT_GT(std::stoi(report().processes.at(0).fields.at("leak_scans")), 1);
}

TEST_F(Leaks, AllocatorsOwnFreeMeansNoSearch) {
  EXPECT_THAT(verdict_on("$record frees_through_mimalloc"), ElementsAre("unsearched"));
}

}  // namespace
}  // namespace whofreed::e2e
