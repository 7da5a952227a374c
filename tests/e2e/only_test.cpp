// --only, and the restarts of a service.
#include "tests/e2e/harness/judge.h"
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

class Only : public Sandbox {
 protected:
  void SetUp() override {
    output_of(R"(mkdir bin; cp /bin/true bin/server; ln -s server bin/alias
      printf '#!/usr/bin/env sh\n(true; true); /bin/echo' > bin/task.sh; chmod +x bin/task.sh)");
  }

  // The last word of each recorded command, in a run that must be clean.
  std::string recorded(const std::string& options, const std::string& script) {
    output_of("rm -rf trace; whofreed run -o trace " + options + " sh -c '" + script + "'");
    std::string words;
    for (const Process& process : report().processes) words += process.command.back() + ' ';
    return words;
  }
};

TEST_F(Only, ChoosesByNamePathOrPattern) {
  for (const char* program :
       {"server", "'s*r'", "./bin/server", "'bin/se*'", "$PWD/bin/server", "$PWD/bin/alias"}) {
    EXPECT_EQ(
        recorded(std::string("--only ") + program, "ls bin/server; cd bin; env -i nice ./server 1; true"),
        "1 ")
        << program;
  }
  EXPECT_EQ(recorded("--only alias --only ls", "bin/server 1; bin/alias 2; ls bin"), "2 bin ");
}

TEST_F(Only, ChoosesAScriptWithItsForkedChildren) {
  EXPECT_EQ(recorded("--only task.sh", "cat bin/task.sh; sh -e bin/task.sh 1; true"), "1 1 ");
  EXPECT_EQ(recorded("--only task.sh", "bin/task.sh 2; true"), "2 2 2 ");
}

TEST_F(Only, ReportsTheChosenProgramsErrors) {
  const std::string run = "whofreed run -o trace --only ";
  const std::string wrapper = " sh -c 'error_path_frees_twice; bin/server'";
  EXPECT_EQ(shell(run + "server" + wrapper).status, 0);
  const Outcome outcome = shell(run + "'error_path*'" + wrapper);
  EXPECT_EQ(outcome.status, 23);
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("left no trace")));
}

TEST_F(Only, IsNeverCleanIfNothingMatched) {
  const Outcome outcome = shell("whofreed run -o trace --only erver sh -c bin/server");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(unwrapped(outcome.err), testing::HasSubstr("matched --only erver"));
  EXPECT_EQ(shell("whofreed record -o other --only absent bin/server; whofreed report other").status, 2);
}

TEST_F(Only, LooksPastAStaticWrapperAndARanksWrapper) {
  EXPECT_EQ(shell("whofreed run -o other --only server statically_linked").status, 2);
  EXPECT_EQ(shell("whofreed run -o other --only 'static*' statically_linked").status, 126);
  output_of("whofreed mpirun --launcher mpirun.mpich -o trace --only server -n 2 sh -c 'ls; bin/server; ls'");
  EXPECT_EQ(report().processes.size(), 2);
}

class Restarts : public Sandbox {};

TEST_F(Restarts, AreRunsNamedAsSystemdNamesThem) {
  output_of(R"(for id in a1 a1 b2; do
    INVOCATION_ID=$id sh -c 'SYSTEMD_EXEC_PID=$$ exec whofreed record -o trace true'; done)");
  EXPECT_EQ(report("--run systemd-a1 trace").processes.size(), 2);
  EXPECT_EQ(report("--run systemd-b2 trace").processes.size(), 1);
}

TEST_F(Restarts, InAServicesTerminalStayApart) {
  output_of("for _ in 1 2; do INVOCATION_ID=a1 SYSTEMD_EXEC_PID=$$ whofreed record -o trace true; done");
  EXPECT_THAT(shell("whofreed report trace").err, testing::HasSubstr("holds 2 runs"));
}

}  // namespace
}  // namespace whofreed::e2e
