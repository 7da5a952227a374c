// `whofreed pack`, and reading what it makes.
#include "tests/e2e/away_from_home.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Pack : public AwayFromHome {
 protected:
  // What all commands and formats make of a trace, with their statuses.
  std::string everything_about(const std::string& trace) {
    return output_of("trace=" + trace + R"(
      for options in '--format '{text,json,sarif,html,suppressions} '--cross-thread '{error,off}; do
        whofreed report $options $trace 2>&1 || echo "status $?"
      done
      whofreed timeline $trace 2>&1)");
  }

  // Packs the trace, takes away all else, and returns what is then said about the pack.
  std::string expect_same_from_pack() {
    const std::string at_home = everything_about("trace");
    output_of("whofreed pack trace && rm -rf trace home");
    EXPECT_EQ(everything_about("trace.wfpack"), at_home);
    return unwrapped(at_home);
  }

  // Of a copy of a test program.
  void record_program(const std::string& name, const std::string& options = "") {
    shell("mkdir home; cp $(which " + name + ") home; whofreed run -o trace " + options + " home/" + name);
  }

  std::string packing(const std::string& arguments) { return shell("whofreed pack " + arguments).err; }
};

TEST_F(Pack, NeedsNoBinaryOrSource) {
  build_and_record();
  EXPECT_THAT(expect_same_from_pack(), AllOf(HasSubstr("inner"), HasSubstr("app.c:3"), HasSubstr(kQuoted)));
}

TEST_F(Pack, KeepsTailCallsAndStaticSymbols) {
  output_of(R"(mkdir home; cat > home/app.c << 'END'
#include <stdlib.h>
char table[64];
__attribute__((noipa)) void leave_by_jump(void* block) { free(block); }
int main(void) { leave_by_jump(table); }
END
    gcc -O2 -g home/app.c -o home/app)");
  record();
  EXPECT_THAT(expect_same_from_pack(), AllOf(HasSubstr("leave_by_jump"), HasSubstr("table")));
}

TEST_F(Pack, KeepsThreadsAndTheirHandOffs) {
  record_program("steady_handoff");
  EXPECT_THAT(expect_same_from_pack(), HasSubstr("cross-thread-free"));
}

TEST_F(Pack, KeepsTheHistory) {
  build("app");
  output_of("whofreed record --history -o trace home/app");
  const std::string address = report().findings.at(0).fields.at("address");
  const std::string lives = output_of("whofreed history trace " + address);
  EXPECT_THAT(lives, HasSubstr("app.c:5"));
  expect_same_from_pack();
  EXPECT_EQ(output_of("whofreed history trace.wfpack " + address), lives);
}

TEST_F(Pack, KeepsTheStacksOfBlocksThatNoFindingConcerns) {
  output_of(R"(mkdir home; cat > home/app.c << 'END'
#include <stdio.h>
#include <stdlib.h>
__attribute__((noipa)) void leave_by_jump(void* block) { free(block); }
int main(void) { void* block = malloc(8); printf("%p", block); leave_by_jump(block); }
END
    gcc -O2 -g home/app.c -o home/app; whofreed record --history -o trace home/app > address)");
  const std::string lives = output_of("whofreed history trace $(cat address)");
  EXPECT_THAT(lives, HasSubstr("leave_by_jump"));
  EXPECT_EQ(output_of("whofreed pack trace; rm -r trace home; whofreed history trace.wfpack $(cat address)"),
            lives);
}

TEST_F(Pack, KeepsWhatIsSaidAboutPools) {
  output_of(
      R"(sed 's/slab_get/slab_got/; s/"slab"/"misspelt"/; /^free\|^reset\|^realloc/s/slab_/no_/' "$SLAB" > typo.toml)");
  record_program("slab_freed_twice", "--pools $SLAB --pools typo.toml");
  EXPECT_THAT(expect_same_from_pack(), AllOf(HasSubstr("double-free"), HasSubstr("near names: slab_get")));
}

TEST_F(Pack, KeepsWhatWasWrongWithTheTrace) {
  build_and_record();
  output_of("whofreed record -o cut true; echo no > trace/text.wft; rm home/app");
  output_of("head -c 40 cut/*.wft > trace/cut.wft; mkfifo trace/fifo.wft");
  EXPECT_THAT(packing("-o first trace"),
              AllOf(HasSubstr("app is missing"), HasSubstr("cut.wft was cut off")));
  EXPECT_THAT(expect_same_from_pack(), AllOf(HasSubstr("app is missing"), HasSubstr("not a regular file")));
}

TEST_F(Pack, ARunningProcessStaysSo) {
  output_of(R"(whofreed record -o trace sh -c 'echo > started; read line' < <(sleep 60) &
    await test -e started; whofreed pack trace; kill -9 $!)");
  EXPECT_EQ(report("trace.wfpack").processes.at(0).end, "running");
  EXPECT_EQ(report("trace").processes.at(0).end, "unknown");
}

TEST_F(Pack, SaysWhatItHoldsAndCanLeaveSourceOut) {
  build_and_record();
  EXPECT_THAT(packing("trace/"), AllOf(HasSubstr("wrote trace.wfpack"), HasSubstr("command lines"),
                                       HasSubstr("8 lines of source code, which --no-source leaves out")));
  EXPECT_EQ(output_of("stat -c %a trace.wfpack"), "600\n");
  for (const std::string from : {"trace", "trace.wfpack"}) {
    EXPECT_THAT(packing("--force --no-source -o bare " + from), HasSubstr("no source code"));
    // The source is still there, but a pack reads no file unasked.
    EXPECT_THAT(text("bare"), AllOf(HasSubstr("app.c:3"), Not(HasSubstr(kQuoted))));
  }
  EXPECT_THAT(text(R"(--source-map "$PWD=." bare)"), HasSubstr(kQuoted));
}

TEST_F(Pack, GainsDebugInformationLater) {
  build("app");
  output_of("mkdir debug && cp home/app debug && strip home/app");
  record();
  output_of("whofreed pack trace && rm -r trace home/app");
  EXPECT_THAT(text("trace.wfpack"), Not(HasSubstr("app.c:3")));
  EXPECT_THAT(text("--debug-dir debug trace.wfpack"), HasSubstr("app.c:3"));
  output_of("whofreed pack --debug-dir debug --force trace.wfpack && rm -r debug home");
  EXPECT_THAT(text("trace.wfpack"), AllOf(HasSubstr("app.c:3"), HasSubstr(kQuoted)));
}

TEST_F(Pack, PacksOfOneRunAreMerged) {
  build("app");
  output_of(
      R"(for node in a b; do WHOFREED_RUN=job whofreed record -o $node home/app; whofreed pack $node; done)");
  const std::string at_home = text("a b");
  output_of("rm -r a b home");
  EXPECT_EQ(text("a.wfpack b.wfpack"), at_home);
  EXPECT_THAT(at_home, HasSubstr("2 times"));
}

TEST_F(Pack, TakesOnlyTheChosenRun) {
  output_of("whofreed record -o trace true secret-word; whofreed record -o trace true open-word");
  EXPECT_THAT(packing("trace"), HasSubstr("2 runs"));
  EXPECT_FALSE(exists("trace.wfpack"));
  output_of("whofreed pack --latest trace");
  EXPECT_THAT(report("--all-runs trace.wfpack").processes,
              testing::ElementsAre(testing::Field(&Process::command, testing::Contains("open-word"))));
}

TEST_F(Pack, OverwritesNothingUnasked) {
  output_of("whofreed record -o trace true; echo mine > trace.wfpack; ln -s elsewhere link; mkfifo fifo");
  const Outcome refused = shell("whofreed pack trace");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--force"));
  for (const std::string name : {"link", "fifo", "trace"})
    EXPECT_THAT(packing("--force trace -o " + name), HasSubstr("is not a regular file"));
  EXPECT_THAT(shell("(trap '' XFSZ; ulimit -f 0; whofreed pack --force trace) 2>&1 | cat").out,
              HasSubstr("cannot write"));
  EXPECT_EQ(output_of("cat trace.wfpack*"), "mine\n");
  output_of("whofreed pack --force trace && whofreed report trace.wfpack");
}

TEST_F(Pack, DamageIsNamedAndTheRestIsRead) {
  build_and_record();
  output_of(R"(whofreed pack -o whole trace && rm -r home && size=$(stat -c %s whole)
    head -c $((size - 9)) whole > cut
    cp whole flipped && patch_bytes flipped $((size - 20)) '\x55\xaa\x55'
    cp whole newer && patch_bytes newer 8 '\x63'
    cp whole huge && patch_bytes huge 39 '\x01'
    cp whole dense && patch_bytes dense 34 '\xff')");
  EXPECT_THAT(text("cut"), AllOf(HasSubstr("was cut off"), HasSubstr("double-free")));
  EXPECT_THAT(text("flipped"), AllOf(HasSubstr("was damaged after"), HasSubstr("double-free")));
  EXPECT_THAT(text("newer"), HasSubstr("has pack format 99, but this whofreed reads format 1; use a newer"));
  EXPECT_THAT(text("huge"), HasSubstr("more than 256"));
  EXPECT_THAT(text("dense"), HasSubstr("more than 64-fold"));
}

}  // namespace
}  // namespace whofreed::e2e
