// Bad input gets one clear line and a non-zero status, and leaves nothing behind.
#include <algorithm>

#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class BadInput : public Sandbox {
 protected:
  void expect_refusal(const std::string& script, int status, const std::string& cause) {
    SCOPED_TRACE(script);
    const Outcome outcome = shell(script + "\nstatus=$?; compgen -G 'whofreed.*'; exit $status");
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, StartsWith("whofreed"));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
  }

  void expect_no_launch(const std::string& arguments, int status, const std::string& cause) {
    expect_refusal("whofreed run " + arguments, status, cause);
    expect_refusal("whofreed record " + arguments, status, cause);
  }

  void expect_bad_variable(const std::string& setting, const std::string& cause) {
    expect_refusal(setting + " whofreed run echo started", 2, cause);
    expect_refusal("install_in .; " + setting + " LD_PRELOAD=lib/libwhofreed.so /bin/echo started", 2, cause);
  }
};

TEST_F(BadInput, UnknownCommandOrOption) {
  expect_refusal("whofreed rnu true", 2, "rnu");
  expect_refusal("whofreed report --colour trace", 2, "--colour");
  expect_no_launch("--dept 3 echo started", 2, "--dept");
  expect_no_launch("--verbose -- echo started", 2, "--verbose");
}

TEST_F(BadInput, BadValueOfAFlag) {
  for (const std::string value : {"0", "257", "-1", "deep", "''"}) {
    expect_no_launch("--depth " + value + " echo started", 2, "--depth must be a number");
  }
  expect_no_launch("--depth", 2, "--depth");
  expect_no_launch("--quarantine 5X echo started", 2, "--quarantine");
  expect_no_launch("--quarantine 99999999999T echo started", 2, "--quarantine");
  expect_no_launch("--heap tcmalloc echo started", 2, "--heap");
  expect_no_launch("--on-error stop echo started", 2, "--on-error");
  expect_refusal("whofreed run --error-exitcode 256 echo started", 2, "--error-exitcode");
  expect_refusal("whofreed run --format xml echo started", 2, "--format");
  expect_refusal("whofreed run --cross-thread loud echo started", 2, "--cross-thread");
}

TEST_F(BadInput, BadVariable) {
  expect_bad_variable("WHOFREED_DEPTH=many", "WHOFREED_DEPTH");
  expect_bad_variable("WHOFREED_DEPHT=3", "WHOFREED_DEPHT");
  expect_bad_variable("WHOFREED_OUTPUT='%q{UNSET}'", "UNSET");
}

TEST_F(BadInput, FolderThatCannotBeWritten) {
  output_of("touch file; mkdir -m 555 locked");
  expect_no_launch("-o file echo started", 2, "file");
  expect_bad_variable("WHOFREED_OUTPUT=file/trace", "file/trace");
  expect_refusal("install_in .; unprivileged bin/whofreed run -o locked echo started", 2,
                 "Permission denied");
  expect_refusal("whofreed run -o trace --report-file missing/report echo started", 2, "missing/report");
}

TEST_F(BadInput, MissingLibrary) {
  expect_refusal("install_in .; rm lib/*; bin/whofreed run echo started", 2, "lib/libwhofreed.so");
}

TEST_F(BadInput, MissingProgram) {
  output_of("cp /bin/true local");
  expect_no_launch("", 2, "no program");
  expect_no_launch("--", 2, "no program");
  expect_no_launch("no-such-program", 127, "no-such-program");
  expect_no_launch("./no-such-program", 127, "./no-such-program");
  expect_no_launch("local", 127, "./local");
}

TEST_F(BadInput, FileThatIsNoProgram) {
  output_of(
      R"(echo true > text; head -c 99 /dev/zero > zeros; head -c 20 /bin/true > stump; chmod +x zeros stump)");
  expect_no_launch("./text", 126, "Permission denied");
  expect_refusal("PATH=$PATH:. whofreed run text", 126, "Permission denied");
  expect_no_launch("/", 126, "directory");
  expect_no_launch("./zeros", 126, "neither");
  expect_no_launch("./stump", 126, "not a program");
}

TEST_F(BadInput, StaticProgram) {
  expect_no_launch("statically_linked", 126, "statically linked");
  expect_no_launch("static_and_relocatable", 126, "statically linked");
}

TEST_F(BadInput, ProgramForAnotherMachine) {
  output_of(R"(cp /bin/true narrow; patch_bytes narrow 4 '\1'; cp /bin/true vax; patch_bytes vax 18 '\x4b')");
  expect_no_launch("./narrow", 126, "32-bit");
  expect_no_launch("./vax", 126, "processor");
}

TEST_F(BadInput, ScriptWithABadInterpreter) {
  output_of(R"(
    cp "$PROGRAMS/gcc/statically_linked" fixed
    echo '#!./fixed -x' > script; echo '#!./script' > nested; echo '#!/gone' > orphan; printf '#!/bin/sh\r\n' > dos
    chmod +x script nested orphan dos)");
  expect_no_launch("./script", 126, "./fixed, which is statically linked");
  expect_no_launch("./nested", 126, "statically linked");
  expect_no_launch("./orphan", 126, "/gone");
  expect_no_launch("./dos", 126, "line endings");
}

TEST_F(BadInput, ProgramThatChangesPrivileges) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  output_of("install -m 4755 -o 65534 /bin/true user; install -m 2755 -g 65534 /bin/true group");
  if (shell("install -m 4755 -o 65534 /bin/id id; ./id -u").out != "65534\n")
    GTEST_SKIP() << "setuid is off here";
  expect_no_launch("./user", 126, "setuid");
  expect_no_launch("./group", 126, "setgid");
  expect_refusal("echo '#!./user' > script; chmod +x script; whofreed run ./script", 126, "setuid");
  output_of("install_in .; cp /bin/true able; setcap cap_net_bind_service+ep able");
  expect_refusal("unprivileged bin/whofreed run ./able", 126, "capabilities");
}

TEST_F(BadInput, SetuidThatChangesNothingIsFine) {
  EXPECT_EQ(output_of("install -m 6755 /bin/echo own; whofreed run ./own started"), "started\n");
}

TEST_F(BadInput, SomethingThatIsNotATrace) {
  output_of("mkdir empty; seq 1000 > numbers.wft; mkfifo pipe.wft");
  for (const std::string name : {"missing", "empty", "numbers.wft", "pipe.wft", "/bin/true"}) {
    expect_refusal("whofreed report " + name, 2, name);
  }
}

TEST_F(BadInput, TraceOfALaterVersion) {
  output_of(R"(whofreed record -o trace true; patch_bytes trace/*.wft 8 '\x63')");
  expect_refusal("whofreed report trace", 2, "format 99");
}

TEST_F(BadInput, TwoRunsInOneFolder) {
  output_of("for run in monday tuesday; do WHOFREED_RUN=$run whofreed record -o trace true; done");
  expect_refusal("whofreed report trace", 2, "monday");
  EXPECT_EQ(report("--run monday trace").processes.size(), 1);
  EXPECT_EQ(report("--all-runs trace").processes.size(), 2);
}

TEST_F(BadInput, ReportThatCannotBeWritten) {
  expect_refusal("whofreed record -o trace true; whofreed report trace > /dev/full", 2, "No space");
}

}  // namespace
}  // namespace whofreed::e2e
