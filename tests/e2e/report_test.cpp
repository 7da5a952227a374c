// What the report makes of real traces.
#include <sstream>

#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

class Reporting : public Sandbox {
 protected:
  // Records `command` and returns the text report.
  std::string text_for(const std::string& command) {
    return shell("whofreed record -o trace " + command + " > /dev/null; whofreed report trace").out;
  }

  void build_app(const std::string& flags) {
    output_of(R"(test -e support.h || cp "$SOURCES"/programs/{support.h,bugs/error_path_frees_twice.c} .)");
    output_of("gcc -O1 -g -w -fno-builtin -D_GNU_SOURCE error_path_frees_twice.c -o app " + flags);
  }

  void expect_no_lines_after_rebuild(const std::string& flags) {
    build_app(flags);
    EXPECT_THAT(text_for("./app"), HasSubstr("error_path_frees_twice.c:"));
    output_of("sed -i '1i int moved(int x) { return x * 3; }' error_path_frees_twice.c");
    build_app(flags);
    const Frame frame = report().findings.at(0).event("free").stack.at(0);
    EXPECT_THAT(frame, AllOf(Field(&Frame::line, 0), Field(&Frame::module, testing::EndsWith("/app"))));
    EXPECT_THAT(shell("whofreed report trace").out,
                AllOf(HasSubstr("rebuilt"), Not(HasSubstr("error_path_frees_twice.c:"))));
  }
};

TEST_F(Reporting, GivesTheVerdictFirstAndQuotesTheSource) {
  const std::string text = text_for("error_path_frees_twice");
  EXPECT_THAT(text.substr(0, text.find('\n')), HasSubstr("1 error"));
  EXPECT_THAT(text, HasSubstr("return malloc(48);"));
}

TEST_F(Reporting, NamesBothThreadsOfTheDemo) {
  output_of(R"(g++ -O2 -g -pthread "$SOURCES/../../examples/upload_queue.cpp" -o app)");
  EXPECT_THAT(text_for("./app"), AllOf(HasSubstr("delete upload.chunk;"), HasSubstr("delete chunk;")));
  const Report json = report();
  ASSERT_THAT(json.problems(), ElementsAre("double-free"));
  EXPECT_EQ(json.findings[0].event("free").thread.at("name"), "sender");
  EXPECT_EQ(json.findings[0].event("bad-free").thread.at("name"), "reader");
}

TEST_F(Reporting, CountsOwnershipPerThread) {
  EXPECT_THAT(text_for("steady_handoff"), AllOf(HasSubstr("producer"), HasSubstr("consumer")));
  const Fields producer{{"name", "producer"}, {"freed_by_others", "5000"}};
  const Fields consumer{{"name", "consumer"}, {"allocations", "0"}, {"frees", "5000"}, {"live_bytes", "0"}};
  EXPECT_THAT(report().processes.at(0).threads, ElementsAre(IsSupersetOf(producer), IsSupersetOf(consumer)));
}

TEST_F(Reporting, TreatsCrossThreadFreesAsAsked) {
  EXPECT_EQ(shell("whofreed run -o trace --cross-thread error rare_free_by_other_thread").status, 23);
  EXPECT_EQ(report().status, 0);
  EXPECT_THAT(report("--cross-thread error trace").problems(), ElementsAre("cross-thread-free"));
  EXPECT_THAT(report("--cross-thread off trace").findings, IsEmpty());
}

TEST_F(Reporting, RanksARareCrossThreadFreeAboveASteadyOne) {
  output_of("whofreed record -o trace sh -c 'steady_handoff; rare_free_by_other_thread; steady_handoff'");
  EXPECT_EQ(report().findings.at(0).event("free").thread.at("name"), "thief");
}

TEST_F(Reporting, ShortensTemplateNamesInTextOnly) {
  std::istringstream text(text_for("long_template_names"));
  for (std::string line; std::getline(text, line);) EXPECT_LT(line.size(), 300) << line;
  EXPECT_THAT(text.str(), HasSubstr("discard"));
  EXPECT_GT(report().findings.at(0).event("free").stack.at(0).function.size(), 300);
}

TEST_F(Reporting, ColoursOnlyATerminalThatWantsIt) {
  const auto is_coloured = HasSubstr("\x1b[");
  EXPECT_THAT(text_for("error_path_frees_twice"), Not(is_coloured));
  EXPECT_THAT(shell("on_terminal 'whofreed report trace'").out, is_coloured);
  EXPECT_THAT(shell("on_terminal 'whofreed run error_path_frees_twice >/dev/null'").out, is_coloured);
  for (const std::string plain :
       {"NO_COLOR=1 on_terminal 'whofreed report trace'", "on_terminal 'whofreed report --format json trace'",
        "on_terminal 'whofreed run error_path_frees_twice 2>log'; cat log"}) {
    EXPECT_THAT(shell(plain).out, AllOf(HasSubstr("double-free"), Not(is_coloured))) << plain;
  }
}

TEST_F(Reporting, SurvivesArgumentsThatAreNotText) {
  EXPECT_THAT(text_for(R"(error_path_frees_twice $'\xff\xfe' $'\e[2J')"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(report().processes.at(0).command, testing::SizeIs(3));
}

TEST_F(Reporting, NoticesARebuiltProgram) { expect_no_lines_after_rebuild("-Wl,--build-id"); }

TEST_F(Reporting, NoticesARebuiltProgramWithoutBuildId) {
  expect_no_lines_after_rebuild("-Wl,--build-id=none");
}

TEST_F(Reporting, NamesADeletedProgram) {
  build_app("");
  output_of("whofreed record -o trace ./app; rm app");
  EXPECT_THAT(report().findings.at(0).event("free").stack.at(0).module, testing::EndsWith("/app"));
}

TEST_F(Reporting, FindsASeparateDebugFile) {
  build_app("");
  output_of("objcopy --only-keep-debug app app.debug; objcopy --strip-all --add-gnu-debuglink=app.debug app");
  EXPECT_THAT(text_for("./app"), HasSubstr("error_path_frees_twice.c:"));
}

TEST_F(Reporting, NamesFunctionsWithoutDebugInformation) {
  build_app("-g0");
  EXPECT_THAT(text_for("./app"), HasSubstr("read_request"));
}

TEST_F(Reporting, ReadsARunThatIsStillGoing) {
  const Outcome outcome = shell(R"(
    whofreed record -o trace sh -c 'error_path_frees_twice; exec count_signals 10' >/dev/null &
    await test -e ready; whofreed report trace)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("double-free"), HasSubstr("running")));
}

TEST_F(Reporting, GivesWhatACutOffTraceStillHolds) {
  output_of(R"(whofreed record -o trace every_wrong_pairing
               truncate -s $(($(od -An -tu8 -j16 -N8 trace/*) - 200)) trace/*)");
  EXPECT_THAT(shell("whofreed report trace").out, HasSubstr("cut off"));
  EXPECT_THAT(report().problems(), AllOf(Contains("mismatched-free"), Each("mismatched-free")));
}

TEST_F(Reporting, MergesFoldersOfOneRun) {
  output_of("for node in a b; do WHOFREED_RUN=job whofreed record -o $node error_path_frees_twice; done");
  const Report json = report("a b");
  ASSERT_THAT(json.problems(), ElementsAre("double-free"));
  EXPECT_EQ(json.findings[0].fields.at("count"), "2");
}

}  // namespace
}  // namespace whofreed::e2e
