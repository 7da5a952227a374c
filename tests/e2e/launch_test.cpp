// What `run` and `record` pass on to the program, and what they pass back.
#include <csignal>

#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Launch : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  static std::string whofreed() { return "whofreed " + GetParam() + " -o trace "; }
};
INSTANTIATE_TEST_SUITE_P(, Launch, testing::Values("run", "record"), [](auto& each) { return each.param; });

TEST_P(Launch, LeavesEverythingAfterTheProgramToIt) {
  const std::string program = "printf '<%s>' --depth 0 -o -- '' '[a,b]' 'x y' ++ report --help -h";
  const std::string shown = "<--depth><0><-o><--><><[a,b]><x y><++><report><--help><-h>";
  EXPECT_EQ(output_of(whofreed() + program), shown);
  EXPECT_EQ(output_of(whofreed() + "-- " + program), shown);
}

TEST_P(Launch, RunsProgramsNamedLikeCommandsOrOptions) {
  output_of("for name in report run -dash; do cp /bin/echo ./$name; done");
  EXPECT_EQ(output_of("PATH=$PATH: " + whofreed() + "report a"), "a\n");
  EXPECT_EQ(output_of("PATH=$PATH: " + whofreed() + "run b"), "b\n");
  EXPECT_EQ(output_of("PATH=$PATH: " + whofreed() + "-- -dash c"), "c\n");
}

TEST_P(Launch, SearchesThePathPastWhatCannotRun) {
  output_of("mkdir -p a/tool b c; touch b/tool; cp /bin/echo c/tool");
  EXPECT_EQ(output_of("PATH=a:b:c:$PATH " + whofreed() + "tool found"), "found\n");
}

TEST_P(Launch, RunsScriptsWithAndWithoutInterpreterLine) {
  output_of(R"(printf '#! /bin/sh -e\necho $1' > marked; echo 'echo $1' > bare; chmod +x marked bare)");
  EXPECT_EQ(output_of(whofreed() + "./marked one; " + whofreed() + "./bare two"), "one\ntwo\n");
}

TEST_P(Launch, RunsTheLoaderItself) {
  shell(whofreed() + R"($(ldd /bin/sh | grep -o '/.*ld-linux[^ ]*') "$PROGRAMS/gcc/error_path_frees_twice")");
  const Report json = report();
  ASSERT_THAT(json.problems(), ElementsAre("double-free"));
  EXPECT_EQ(json.findings[0].event("free").stack.at(0).function, "parse");
}

TEST_P(Launch, PassesOnInputAndStatus) {
  const Outcome outcome = shell("echo typed | " + whofreed() + "sh -c 'cat; exit 5'");
  EXPECT_EQ(outcome.out, "typed\n");
  EXPECT_EQ(outcome.status, 5);
}

TEST_P(Launch, PassesOnGroupSignalsAndDescriptorsAsTheyAre) {
  const std::string compare = R"(
    for changes in '' '--ignore-signal=CHLD,HUP,INT,PIPE,ABRT --block-signal=TERM,SEGV'; do
      env $changes show_inheritance 7</dev/null <&- > alone
      env $changes $launcher show_inheritance 7</dev/null <&- > watched
      diff alone watched >&2
    done
    cat watched)";
  EXPECT_THAT(output_of("launcher='" + whofreed() + "'" + compare),
              AllOf(HasSubstr("ignores 17"), HasSubstr("blocks 15"), HasSubstr("descriptor 7")));
}

TEST_P(Launch, PassesOnTheTerminal) {
  const std::string asks = "sh -c 'test -t 0 -a -t 1 -a -t 2 && read x </dev/tty && echo heard-\\$x'";
  EXPECT_THAT(output_of("echo yes | on_terminal \"" + whofreed() + asks + '"'), HasSubstr("heard-yes"));
}

TEST_P(Launch, PreloadsTheLibraryFirstAndOnce) {
  const std::string list =
      output_of("install_in here; LD_PRELOAD='libm.so.6 here/lib/libwhofreed.so:libdl.so.2' " + whofreed() +
                "printenv LD_PRELOAD");
  EXPECT_THAT(list, testing::MatchesRegex("[^:]*/libwhofreed.so:libm.so.6:libdl.so.2\n"));
  EXPECT_THAT(list, Not(HasSubstr("/here/")));
}

TEST_P(Launch, WorksThroughALinkToAFolderWithSpacesAndColons) {
  output_of("install_in 'my tools: new'; ln -s 'my tools: new/bin/whofreed' .");
  shell("./" + whofreed() +
        R"(sh -c 'env -i "$PROGRAMS/gcc/error_path_frees_twice"; echo $LD_PRELOAD > link')");
  EXPECT_THAT(report().problems(), ElementsAre("double-free"));
  output_of("link=$(<link); rm $link; rmdir ${link%/*}");
}

TEST_P(Launch, NamesTheDefaultFolder) {
  const Outcome outcome = shell("whofreed " + GetParam() + " true; printf %s whofreed.*");
  EXPECT_THAT(outcome.err, HasSubstr(outcome.out));
  EXPECT_THAT(report(outcome.out).processes.at(0).command, ElementsAre("true"));
}

TEST_P(Launch, LetsFlagsOverrideVariables) {
  const std::string variables = "WHOFREED_DEPTH=bad WHOFREED_HEAP=system ";
  EXPECT_EQ(output_of(variables + whofreed() + "--depth 5 printenv WHOFREED_DEPTH WHOFREED_HEAP"),
            "5\nsystem\n");
}

using Record = Sandbox;

TEST_F(Record, BecomesTheProgram) {
  const Outcome outcome = shell("whofreed record -o trace sh -c 'echo $PPID'; echo $$");
  EXPECT_EQ(outcome.out.substr(0, outcome.out.size() / 2), outcome.out.substr(outcome.out.size() / 2));
  EXPECT_THAT(outcome.err, IsEmpty());
}

using RunStatus = Sandbox;

TEST_F(RunStatus, IsTheProgramsOwnBeforeThatForErrors) {
  EXPECT_EQ(shell("whofreed run error_path_frees_twice").status, 23);
  EXPECT_EQ(shell("whofreed run --error-exitcode 99 error_path_frees_twice").status, 99);
  EXPECT_EQ(shell("whofreed run --error-exitcode 0 error_path_frees_twice").status, 0);
  EXPECT_EQ(shell("whofreed run --error-exitcode 99 then_skips_exit_handlers").status, 7);
  EXPECT_EQ(shell("whofreed run --error-exitcode 99 true").status, 0);
}

TEST_F(RunStatus, IsNotCleanIfTheLibraryDidNotLoad) {
  const Outcome outcome =
      shell("install_in broken; : > broken/lib/libwhofreed.so; broken/bin/whofreed run -o trace true");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("not watched"));
  EXPECT_EQ(shell("whofreed report trace").status, 2);
}

TEST_F(RunStatus, IsNotCleanIfAWrapperBecomesAStaticProgram) {
  EXPECT_EQ(shell("whofreed run env statically_linked").status, 2);
}

TEST_F(RunStatus, SurvivesTheLossOfTheTrace) {
  EXPECT_EQ(shell("whofreed run -o trace sh -c 'rm -r trace; exit 4'").status, 4);
  EXPECT_EQ(shell("whofreed run -o trace rm -r trace").status, 2);
}

using RunReport = Sandbox;

TEST_F(RunReport, GoesToAPrivateFile) {
  const Outcome outcome = shell(
      "seq 99999 > out; whofreed run --format json --report-file out error_path_frees_twice; stat -c %a out");
  EXPECT_EQ(outcome.out, "went on\n600\n");
  EXPECT_THAT(outcome.err, Not(HasSubstr("findings")));
  EXPECT_THAT(parse_report(output_of("cat out")).problems(), ElementsAre("double-free"));
}

TEST_F(RunReport, CoversOnlyItsOwnLaunch) {
  const std::string run = "WHOFREED_RUN=nightly WHOFREED_LAUNCH=inherited whofreed run -o trace ";
  EXPECT_EQ(shell(run + "error_path_frees_twice").status, 23);
  EXPECT_EQ(shell(run + "true").status, 0);
  EXPECT_THAT(report().problems(), ElementsAre("double-free"));
}

TEST_F(RunReport, WorksInsideAnotherRun) {
  const Outcome outcome = shell("whofreed run -o outer sh -c 'whofreed run -o trace then_aborts; echo $?'");
  EXPECT_EQ(outcome.out, "134\n");
  EXPECT_THAT(report("outer").problems(), IsEmpty());
  EXPECT_THAT(report().problems(), testing::Contains("double-free"));
}

TEST_F(RunReport, TellsOfAKillThatTheProgramCouldNot) {
  EXPECT_THAT(shell("whofreed run -o trace then_is_killed").err, HasSubstr("SIGKILL"));
}

class RunSignals : public Sandbox {
 protected:
  // Runs `sending` while count_signals waits in a job of its own, whose leader is $run.
  Outcome count(int signal, const std::string& sending) {
    return shell("set -m; signal=" + std::to_string(signal) +
                 "; whofreed run count_signals $signal & run=$!; set +m; await test -e ready\n" + sending +
                 "\nkill -RTMAX $run; wait $run");
  }
};

TEST_F(RunSignals, ArePassedOn) {
  for (const int signal : {SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGRTMIN}) {
    const Outcome outcome = count(signal, "kill -$signal $run; rm ready");
    EXPECT_EQ(outcome.out, "got 1\n") << signal;
    EXPECT_EQ(outcome.status, 0) << signal;
  }
}

TEST_F(RunSignals, ToTheGroupArriveOnce) {
  // Held back until the program has taken the signal, since a second one would merge with the first.
  const std::string sending = "kill -STOP $run; kill -$signal -$run; await test -e received; kill -CONT $run";
  EXPECT_EQ(count(SIGTERM, sending).out, "got 1\n");
}

TEST_F(RunSignals, FromTheKeyboardArriveOnce) {
  const std::string shown = output_of(R"(
    { await test -e ready; printf '\003'; await test -e received; kill -RTMAX $(<ready); await test -e ended; } |
      { on_terminal 'whofreed run count_signals 2'; touch ended; })");
  EXPECT_THAT(shown, HasSubstr("got 1"));
}

TEST_F(RunSignals, FromTheKeyboardDoNotCostTheReport) {
  const std::string shown = output_of(R"(
    { await test -e ready; printf '\003'; await test -e ended; } | {
      on_terminal 'whofreed run sh -c "error_path_frees_twice; exec count_signals 10"' || echo "status $?"
      touch ended
    })");
  EXPECT_THAT(shown, AllOf(HasSubstr("error_path_frees_twice.c:"), HasSubstr("status 130")));
}

TEST_F(RunSignals, ThatKillTheCommandKillTheProgram) {
  EXPECT_EQ(output_of(R"(
    mkfifo pipe; whofreed run sh -c 'echo started; exec sleep 1000' > pipe &
    { read -r line; kill -KILL $!; cat; echo "$line and ended"; } < pipe)"),
            "started and ended\n");
}

}  // namespace
}  // namespace whofreed::e2e
