// Whatever goes wrong with the recording, the program's result stays, and the report says what is missing.
// scripts/test-faults runs these at full size.
#include <algorithm>
#include <iostream>
#include <random>

#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

size_t scaled(size_t quick, size_t full) { return std::getenv("FULL_SIZE") != nullptr ? full : quick; }

class Faults : public Sandbox {
 protected:
  // Gives what the shim has announced. `errors` is how many the program makes.
  std::string expect_unharmed(const std::string& script, size_t errors) {
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, std::string(errors, '.'));
    return outcome.err;
  }

  std::string record_steps(const std::string& steps, size_t errors, const std::string& before = ":") {
    return expect_unharmed(before + "; whofreed record -o trace meets_faults " + steps, errors);
  }

  size_t recorded_errors() { return report().problems().size(); }

  // On one line.
  std::string report_text() { return shell("whofreed report trace 2>&1 | tr -s ' \n' ' '").out; }
};

class FullDisk : public Faults {
 protected:
  void SetUp() override {
    if (shell("mkdir disk; unshare --map-root-user --mount mount -t tmpfs none disk").status != 0)
      GTEST_SKIP() << "a small disk cannot be mounted here";
  }

  // Runs a command with the folder disk/trace on a small disk, which $FILL fills. Then copies the trace out.
  static std::string on_small_disk(const std::string& command) {
    return R"(FILL='cat /dev/zero > disk/rest 2> /dev/null' unshare --map-root-user --mount bash -c '
      mount -t tmpfs -o size=2m none disk; mkdir disk/trace
      )" + command +
           "; status=$?; cp -r disk/trace .; exit $status'";
  }

  std::string record_on_small_disk(const std::string& steps, size_t errors) {
    return expect_unharmed(on_small_disk("whofreed record -o disk/trace meets_faults " + steps), errors);
  }
};

const auto kAllSaved = AllOf(HasSubstr(", recorded in"), Not(HasSubstr("could not")));

TEST_F(FullDisk, KeepsRoomForTheFirstErrors) {
  EXPECT_THAT(record_on_small_disk(R"("shell=$FILL" threads=500 errors=10)", 10), kAllSaved);
  EXPECT_EQ(recorded_errors(), 10);
  EXPECT_THAT(report_text(), HasSubstr("evidence that did not fit"));
}

TEST_F(FullDisk, SaysThatLaterErrorsWereLost) {
  EXPECT_THAT(record_on_small_disk(R"("shell=$FILL" errors=300)", 300), HasSubstr("could not be recorded"));
  EXPECT_GE(recorded_errors(), 10);
  EXPECT_THAT(report_text(), HasSubstr("had errors"));
}

TEST_F(FullDisk, RecordsAgainOnceThereIsRoom) {
  record_on_small_disk(R"("shell=$FILL" threads=500 "shell=rm disk/rest" errors=100)", 100);
  EXPECT_EQ(recorded_errors(), 100);
}

TEST_F(FullDisk, ErrorOfAChildThatGotNoRoomIsNotPassedOver) {
  EXPECT_THAT(record_on_small_disk(R"("shell=$FILL" fork errors=1)", 1), HasSubstr("could not be recorded"));
  EXPECT_EQ(report().status, 2);
  EXPECT_THAT(report_text(), HasSubstr("errors could not be recorded"));
}

TEST_F(FullDisk, ProgramThatGotNoRoomIsNotPassedOver) {
  EXPECT_THAT(record_on_small_disk(R"("shell=$FILL" "shell=meets_faults errors=1")", 1),
              HasSubstr("could not be recorded"));
  EXPECT_EQ(report().status, 2);
  EXPECT_THAT(report_text(), HasSubstr("some processes could not be recorded"));
}

TEST_F(FullDisk, FromTheStartIsNeverClean) {
  const Outcome outcome =
      shell(on_small_disk(R"(eval "$FILL"; whofreed run -o disk/trace --history meets_faults errors=2)"));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "..");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("could not be recorded"), HasSubstr("No space left")));
}

TEST_F(FullDisk, StackOverflowKeepsItsInnermostFrames) {
  EXPECT_EQ(shell(on_small_disk(R"(whofreed record -o disk/trace meets_faults "shell=$FILL" overflow-stack)"))
                .status,
            139);
  EXPECT_THAT(report().findings.at(0).event("call").stack,
              Contains(testing::Field(&Frame::function, "descend")));
  EXPECT_THAT(report_text(), HasSubstr("stack ran out"));
}

TEST_F(Faults, DeletedFolderComesBackWithTheNextError) {
  EXPECT_THAT(record_steps("errors=1 'shell=rm -r trace' errors=200", 201), kAllSaved);
  EXPECT_EQ(recorded_errors(), 201);
}

TEST_F(Faults, DeletedFolderComesBackAtTheEndIfItHeldAnError) {
  record_steps("errors=1 'shell=rm -r trace'", 1);
  EXPECT_EQ(recorded_errors(), 1);
  EXPECT_EQ(report().processes.at(0).end, "exit 0");
}

TEST_F(Faults, DeletedFolderComesBackForAChildsError) {
  EXPECT_THAT(record_steps("'shell=rm -r trace' fork errors=1", 1), kAllSaved);
  EXPECT_EQ(recorded_errors(), 1);
}

TEST_F(Faults, DeletedFolderStaysAwayOtherwiseAndTheRunIsNotClean) {
  const Outcome outcome =
      shell("whofreed run -o trace meets_faults 'shell=rm -r trace' threads=500 fork threads=1");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("No such file"));
  EXPECT_FALSE(exists("trace"));
}

TEST_F(Faults, FolderThatCannotComeBackIsAnnounced) {
  EXPECT_THAT(record_steps("'shell=rm -r trace; : > trace' errors=1", 1),
              AllOf(HasSubstr("could not be recorded"), Not(HasSubstr(", recorded in"))));
}

TEST_F(Faults, NoDescriptorLeft) {
  EXPECT_THAT(record_steps("use-up-descriptors threads=500 errors=10", 10, "ulimit -n 16"), kAllSaved);
  EXPECT_EQ(recorded_errors(), 10);
  EXPECT_EQ(report().findings.at(0).event("bad-free").stack.at(0).function, "drop_from");
}

TEST_F(Faults, ChildForkedWithNoDescriptorLeftRecordsOnceItHasOne) {
  EXPECT_THAT(
      record_steps("use-up-descriptors fork threads=1 give-back-descriptors errors=1", 1, "ulimit -n 16"),
      kAllSaved);
  EXPECT_EQ(recorded_errors(), 1);
}

TEST_F(Faults, TruncatedTraceIsBegunAgain) {
  for (const std::string before : {"threads=1", "churn=100000"}) {
    EXPECT_THAT(record_steps(before + " 'truncate=trace/*' threads=50 errors=2", 2, "rm -rf trace"),
                kAllSaved);
    const Report seen = report();
    ASSERT_THAT(seen.problems(), ElementsAre("double-free", "double-free"));
    EXPECT_EQ(seen.findings.at(0).event("alloc").stack.at(0).function, "make_new_error");
    EXPECT_EQ(seen.processes.at(0).end, "exit 0");
    EXPECT_THAT(report_text(), HasSubstr("the trace is incomplete"));
  }
}

TEST_F(Faults, ErrorThatATruncationTookIsMissedUntilItComesAgain) {
  record_steps("repeats=1 'truncate=trace/*'", 0);
  EXPECT_EQ(report().status, 2);
  EXPECT_THAT(report_text(), HasSubstr("errors could not be recorded"));

  record_steps("repeats=1 'truncate=trace/*' repeats=3", 0, "rm -r trace");
  EXPECT_EQ(report().findings.at(0).fields.at("count"), "3");
}

TEST_F(Faults, TruncationHarmsNoHistoryCheckerChildOrEnd) {
  for (const std::string options : {"--history", "--check-every 1ms --leaks"}) {
    expect_unharmed(
        "rm -rf trace; whofreed record -o trace " + options +
            " meets_faults 'truncate=trace/*' pause=20 threads=2 'truncate=trace/*' fork errors=1",
        1);
    EXPECT_THAT(report().problems(), Contains("double-free"));
  }
  EXPECT_EQ(shell("rm -r trace; whofreed record -o trace meets_faults 'truncate=trace/*' terminate").status,
            143);
  EXPECT_EQ(report().processes.at(0).end, "signal 15 (SIGTERM)");
}

TEST_F(Faults, DamagedFileOfAnEarlierRunDoesNotCount) {
  EXPECT_THAT(
      output_of("mkdir trace; echo junk > trace/a.wft; : > trace/b.wft; whofreed run -o trace true 2>&1"),
      AllOf(HasSubstr("no errors"), Not(HasSubstr("incomplete"))));
  EXPECT_THAT(output_of("whofreed run -o trace sh -c ': > trace/c.wft' 2>&1"),
              AllOf(HasSubstr("incomplete"), HasSubstr("c.wft"), Not(HasSubstr("b.wft"))));
}

// A variable fills the stack as far as the loader can bear when it preloads any library.
TEST_F(Faults, SmallStackLimit) {
  if (shell("setarch -R true").status != 0) GTEST_SKIP() << "the stack's place cannot be fixed here";
  const std::string limited = R"(limited() {
      printf -v filling "X=%$1s" ''
      setarch -R env -i "$filling" /bin/sh -c 'ulimit -s 16; exec /bin/env "$@"' - "${@:2}"
    }
    program=$PROGRAMS/gcc/meets_faults
  )";
  const std::string at_the_brink = limited + R"(
    for ((size = 12000; size > 200; size -= 200)); do
      limited $size LD_PRELOAD=libm.so.6 "AS_LONG=$SHIM" WHOFREED_OUTPUT=trace "$program" errors=0 && break
    done
    limited $((size - 100)) "LD_PRELOAD=$SHIM" WHOFREED_OUTPUT=trace "$program" errors=1)";
  expect_unharmed(at_the_brink, 1);
  EXPECT_EQ(recorded_errors(), 1);
  const Outcome outcome = shell(limited + "limited 2000 $BUILD/bin/whofreed run --leaks $program errors=1");
  EXPECT_EQ(outcome.status, 23);
  EXPECT_THAT(outcome.err, HasSubstr("drop_from"));
}

class DroppedPrivileges : public Faults {
 protected:
  void SetUp() override {
    if (geteuid() != 0 || shell("mkdir spare; unshare --mount mount --bind spare /var/tmp").status != 0)
      GTEST_SKIP() << "only root can drop privileges and mount a folder";
    output_of("install_in .; cp $PROGRAMS/gcc/meets_faults bin; chmod g+x ..; chmod 1777 spare");
  }

  // With the folder `spare` as /var/tmp.
  Outcome with_spare(const std::string& command) {
    return shell("PATH=$PWD/bin:$PATH unshare --mount bash -c \"mount --bind spare /var/tmp; " + command +
                 '"');
  }
};

TEST_F(DroppedPrivileges, LoseNoErrorOfAChildOrANewProgram) {
  for (const std::string command :
       {"meets_faults user=65534 fork threads=1 fork errors=1",
        "meets_faults user=65534 'shell=meets_faults errors=1'",
        "setpriv --reuid=65534 --regid=65534 --clear-groups meets_faults errors=1"}) {
    const Outcome outcome = with_spare("rm -rf trace pack; whofreed run -o trace " + command);
    EXPECT_EQ(outcome.status, 23) << outcome.err;
    EXPECT_THAT(outcome.err, AllOf(kAllSaved, HasSubstr("drop_from"), Not(HasSubstr("left no trace"))));
    EXPECT_EQ(with_spare("whofreed pack -o pack trace").status, 0);
    EXPECT_THAT(report("pack").problems(), ElementsAre("double-free"));
  }
}

TEST_F(DroppedPrivileges, OpenNothingToOtherUsers) {
  EXPECT_EQ(with_spare("umask 0; whofreed run -o trace meets_faults user=65534 shell=meets_faults").status,
            0);
  EXPECT_EQ(output_of("stat -c '%u %a' trace spare/* spare/*/* | uniq"), "0 700\n65534 700\n65534 600\n");
}

TEST_F(DroppedPrivileges, AreNotCleanWithoutTheirSpareFolder) {
  for (const std::string steps : {"fork threads=1", "shell=meets_faults"}) {
    EXPECT_EQ(with_spare("rm -rf trace; whofreed run -o trace meets_faults user=65534 " + steps).status, 0);
    EXPECT_EQ(report().status, 2);
    EXPECT_THAT(report_text(), HasSubstr("some processes could not be recorded"));
  }
}

TEST_F(DroppedPrivileges, MissEachUsersSpareFolder) {
  const std::string as = "'shell=meets_faults user=";
  EXPECT_EQ(with_spare("whofreed run -o trace meets_faults " + as + "60000 fork threads=1' " + as +
                       "60001 fork threads=1'")
                .status,
            0);
  EXPECT_EQ(with_spare("rm -r spare/whofreed-60001-*; whofreed report trace").status, 2);
}

TEST_F(DroppedPrivileges, AreNotCleanIfAForkedChildsProgramCannotRecord) {
  output_of("chmod 700 lib");
  EXPECT_EQ(with_spare("whofreed run meets_faults user=65534 exec-in-child=errors=0").status, 2);
}

TEST_F(DroppedPrivileges, AreCleanIfNoTraceWasDue) {
  EXPECT_EQ(with_spare("whofreed run --only meets_faults meets_faults user=65534 shell=true").status, 0);
}

TEST_F(DroppedPrivileges, GiveAUserNothingWhileRootCanBeRegained) {
  with_spare("whofreed run meets_faults user-for-now=65534 fork threads=1 user-for-now=0 errors=1");
  EXPECT_EQ(output_of("find spare -user 65534"), "");
}

TEST_F(DroppedPrivileges, UseNoSpareFolderThatIsAnothers) {
  const std::string record =
      "WHOFREED_LAUNCH=same WHOFREED_OUTPUT=$PWD/trace LD_PRELOAD=$PWD/lib/libwhofreed.so "
      "meets_faults user=65534 ";
  with_spare(record + "fork threads=1");
  output_of("rm -r trace spare/*/*; chown 1 spare/*; chmod 777 spare/*");
  EXPECT_THAT(with_spare(record + "'shell=meets_faults errors=1'").err, HasSubstr("could not be recorded"));
  EXPECT_EQ(output_of("find spare -type f"), "");
  EXPECT_EQ(with_spare("whofreed report trace").status, 2);
}

TEST_F(Faults, OutOfMemory) {
  for (size_t step = 0; step < scaled(2, 60); ++step) {
    const std::string limit =
        std::string(step % 2 == 0 ? "-v " : "-d ") + std::to_string(60000 + 1777 * step);
    SCOPED_TRACE(limit);
    EXPECT_THAT(record_steps("errors=1 use-up-memory errors=1 fork give-back-memory threads=3", 2,
                             "rm -rf trace; ulimit " + limit),
                kAllSaved);
    EXPECT_THAT(report().problems(), ElementsAre("double-free", "double-free"));
  }
}

TEST_F(Faults, AMillionRepeatsOfOneError) {
  const std::string announced = record_steps("repeats=1000000", 0);
  EXPECT_EQ(std::count(announced.begin(), announced.end(), '\n'), 1);
  EXPECT_EQ(report().findings.at(0).fields.at("count"), "1000000");
  EXPECT_EQ(output_of("find trace -type f -size +100k"), "");
}

TEST_F(Faults, ManyDistinctErrors) {
  const size_t errors = scaled(300, 100000);
  const std::string announced = record_steps("errors-in-two-threads=" + std::to_string(errors), errors);
  EXPECT_EQ(std::count(announced.begin(), announced.end(), '\n'), 1);
  EXPECT_EQ(output_of("whofreed report --format json trace | grep -o '\"double-free\"' | wc -l"),
            std::to_string(errors) + "\n");
}

TEST_F(Faults, KillAtAnyMomentLosesNoErrorThatWasOver) {
  const std::string command = "whofreed record -o trace meets_faults churn=2000 errors-in-two-threads=100";
  const double whole_run =
      1e-6 * std::stod(output_of("start=${EPOCHREALTIME/./}; " + command +
                                 " &> /dev/null; echo $((${EPOCHREALTIME/./} - start))"));
  std::mt19937 random(static_cast<unsigned>(testing::UnitTest::GetInstance()->random_seed()));
  const auto kill_after = [&](const std::string& delay) {
    return shell("rm -rf trace; timeout --foreground --signal KILL " + delay + " " + command + "; :");
  };
  size_t among_the_errors = 0;
  for (size_t turn = 0; turn < scaled(5, 1000); ++turn) {
    const std::string delay = std::to_string(1e-6 + std::uniform_real_distribution(0.0, whole_run)(random));
    const Outcome run = kill_after(delay);
    const Outcome reported = shell("whofreed report --format json trace");
    SCOPED_TRACE("killed after " + delay + " s: " + run.err + reported.err);
    const size_t found = reported.out.empty() ? 0 : parse_report(reported.out).problems().size();
    const size_t over = run.out.size();
    ASSERT_GE(found, std::max<size_t>(over, run.err.find(", recorded in") != std::string::npos ? 1 : 0));
    ASSERT_LE(found, over + 2);
    ASSERT_THAT(reported.status, testing::Conditional(found > 0, 1, testing::AnyOf(0, 2)));
    ASSERT_THAT(reported.out, Not(HasSubstr("is damaged")));
    among_the_errors += found > 0 && over < 100 ? 1 : 0;
  }
  std::cout << among_the_errors << " kills came between the first error and the last\n";
}

}  // namespace
}  // namespace whofreed::e2e
