// Launching jobs. The ranks here are ordinary programs, since a launcher cannot tell. scripts/test-cluster
// has Slurm, and hosts that really are apart.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

class Job : public Sandbox {
 protected:
  // "rank program" for each process.
  std::vector<std::string> recorded(const std::string& trace = "trace") {
    std::vector<std::string> names;
    for (const Process& process : report(trace).processes) {
      const auto rank = process.fields.find("rank");
      names.push_back((rank != process.fields.end() ? rank->second : "none") + ' ' +
                      std::filesystem::path(process.command.at(0)).filename().string());
    }
    return names;
  }

  // "kind [ranks]" for each error.
  std::vector<std::string> errors(const std::string& trace = "trace") {
    std::vector<std::string> found;
    for (const Finding& finding : report(trace).findings) {
      if (finding.severity == "error") found.push_back(finding.kind + ' ' + finding.fields.at("ranks"));
    }
    return found;
  }
};

class Mpirun : public Job, public testing::WithParamInterface<std::string> {
 protected:
  static bool is_hydra() { return GetParam() == "mpich"; }
  static std::string mpirun() { return "mpirun." + GetParam() + ' '; }
  static std::string whofreed() { return "whofreed mpirun --launcher " + mpirun() + "-o trace "; }

  // The launcher's options for two ranks on a host that inherits nothing and lacks ./here. A static program
  // starts its daemon, since the shim would follow any other.
  std::string on_another_host() {
    output_of(R"(gcc -static "$SOURCES/../cluster/forget_environment.c" -o forget
      cat > remote-shell <<END
#!/bin/sh
while [ "\${1#-}" != "\$1" ]; do shift; done
shift
rm -rf "$PWD/here"
exec "$PWD/forget" /usr/bin/env PATH=/usr/bin:/bin sh -c "\$*"
END
      chmod +x remote-shell)");
    return is_hydra() ? "-launcher ssh -launcher-exec ./remote-shell -iface lo -hosts 127.0.0.2 -n 2 "
                      : R"(--mca plm_rsh_agent "$PWD/remote-shell" --host 127.0.0.2:2 -n 2 )";
  }
};
INSTANTIATE_TEST_SUITE_P(, Mpirun, testing::Values("openmpi", "mpich"),
                         [](auto& each) { return each.param; });

TEST_P(Mpirun, RecordsTheRanksAndNotTheLauncher) {
  const Outcome outcome = shell(whofreed() + "-np 2 true : -np 1 error_path_frees_twice");
  EXPECT_EQ(outcome.status, 23);
  EXPECT_THAT(outcome.err, HasSubstr("double-free"));
  EXPECT_THAT(recorded(), UnorderedElementsAre("0 true", "1 true", "2 error_path_frees_twice"));
  EXPECT_THAT(errors(), ElementsAre("double-free [2]"));
}

TEST_P(Mpirun, HasTheStatusesAndOptionsOfRun) {
  EXPECT_EQ(output_of("echo typed | " + whofreed() + "-n 1 head -n 1"), "typed\n");
  EXPECT_EQ(shell(whofreed() + "-n 1 sh -c 'exit 5'").status, 5);
  EXPECT_EQ(
      shell(whofreed() + "--error-exitcode=9 --format json --report-file out -n 1 error_path_frees_twice")
          .status,
      9);
  EXPECT_THAT(parse_report(output_of("cat out")).problems(), ElementsAre("double-free"));
}

TEST_P(Mpirun, LeavesTheProgramsArgumentsAlone) {
  EXPECT_EQ(output_of(whofreed() +
                      "-n 1 printf '<%s>' -o --ranks 3 '' 'x y' '[a,b]' -env LD_PRELOAD z -envnone -h"),
            "<-o><--ranks><3><><x y><[a,b]><-env><LD_PRELOAD><z><-envnone><-h>");
}

TEST_P(Mpirun, TakesNoneOfTheLaunchersOptionsForItsOwn) {
  output_of(whofreed() +
            (is_hydra() ? "-outfile-pattern out -hosts localhost" : "-oversubscribe -host localhost") +
            " -n 2 true");
  EXPECT_THAT(recorded(), UnorderedElementsAre("0 true", "1 true"));
}

TEST_P(Mpirun, KeepsTheUsersPreload) {
  const std::string both = output_of("echo $SHIM:libm.so.6");
  const std::string show = " -n 1 printenv LD_PRELOAD";
  EXPECT_EQ(output_of("LD_PRELOAD=libm.so.6 " + whofreed() + show), both);
  const std::vector<std::string> hydra{"-genv LD_PRELOAD libm.so.6", "-env LD_PRELOAD=libm.so.6",
                                       "-genvnone -genv LD_PRELOAD libm.so.6"};
  for (const std::string& option : is_hydra() ? hydra : std::vector<std::string>{"-x LD_PRELOAD=libm.so.6"})
    EXPECT_EQ(output_of(whofreed().append(option).append(show)), both) << option;
}

TEST_P(Mpirun, GivesAnotherHostTheShimAndTheOptions) {
  const std::string host = on_another_host() + (is_hydra() ? "-genvnone " : "");
  output_of("install_in 'a b'; mkdir here; cp $SLAB here");
  const Outcome outcome = shell("'a b'/bin/" + whofreed() + "--ranks 1 --pools here/slab.toml " + host +
                                "sh -c 'echo $LD_PRELOAD > preload; exec $0' $PROGRAMS/gcc/slab_freed_twice");
  EXPECT_FALSE(exists("here"));
  EXPECT_THAT(errors(), ElementsAre("double-free [1]")) << outcome.err;
  EXPECT_THAT(output_of("cat preload"), HasSubstr("/work/.cache/whofreed-"));
}

TEST_P(Mpirun, ReadsProgramsFromAFile) {
  const std::string host = on_another_host();
  const std::string preload = is_hydra() ? "-env LD_PRELOAD libm.so.6" : "-x LD_PRELOAD=libm.so.6";
  output_of("echo '-n 2 " + preload + " /usr/bin/printenv LD_PRELOAD # both' > programs");
  const std::string file =
      is_hydra() ? host.substr(0, host.rfind("-n")) + "-configfile programs" : "--app programs";
  EXPECT_EQ(output_of(whofreed() + file), output_of("echo $SHIM:libm.so.6; echo $SHIM:libm.so.6"));
  EXPECT_THAT(recorded(), UnorderedElementsAre("0 printenv", "1 printenv"));
}

TEST_P(Mpirun, GivesARanksChildrenItsRank) {
  shell(whofreed() + R"(-n 2 sh -c 'env -i "$PROGRAMS/gcc/error_path_frees_twice"; (true); true')");
  EXPECT_THAT(errors(), ElementsAre("double-free [0,1]"));
  EXPECT_THAT(recorded(), Each(Not(HasSubstr("none"))));
}

TEST_P(Mpirun, LetsAnInnerLauncherRankItsChildren) {
  shell(whofreed() + "--ranks 7 -n 1 sh -c 'RANK=7 WORLD_SIZE=8 LOCAL_RANK=3 error_path_frees_twice; true'");
  EXPECT_THAT(recorded(), ElementsAre("7 error_path_frees_twice"));
}

TEST_P(Mpirun, RecordsOnlyTheChosenRanksHoweverTheyStart) {
  for (const std::string& start :
       {whofreed() + "--ranks 1-2 -n 4 ", mpirun() + "-n 4 whofreed record -o trace --ranks 1-2 ",
        mpirun() + "-n 4 env WHOFREED_OUTPUT=trace WHOFREED_RANKS=1-2 LD_PRELOAD=$SHIM "}) {
    output_of("rm -rf trace; " + start + "true");
    EXPECT_THAT(recorded(), UnorderedElementsAre("1 true", "2 true")) << start;
    EXPECT_EQ(report().status, 0) << start;
  }
}

TEST_P(Mpirun, IsNeverCleanWithoutAWatchedRank) {
  EXPECT_EQ(shell(whofreed() + "-n 2 statically_linked").status, 2);
  EXPECT_EQ(shell("rm -r trace; " + whofreed() + "--ranks 5 -n 2 true").status, 2);
  EXPECT_EQ(shell("rm -r trace; " + whofreed() + "-n 1 true : -n 1 statically_linked").status, 2);
  EXPECT_NE(shell("rm -r trace; " + whofreed() + "-n 1 ./absent").status, 0);
}

TEST_P(Mpirun, ReportsAfterASignal) {
  for (const std::string kill : {"kill -TERM $!", "kill -INT -- -$!"}) {
    shell(
        "rm -rf trace ready.*; set -m; " + whofreed() +
        R"(--format json --report-file out -n 2 sh -c 'error_path_frees_twice; echo > ready.$$; exec sleep 60' &
          both_ready() { (($(ls ready.* | wc -l) == 2)); }; await both_ready; )" +
        kill + "; wait $!");
    const Report printed = parse_report(output_of("cat out"));
    EXPECT_THAT(printed.problems(), ElementsAre("double-free")) << kill;
    for (const Process& process : printed.processes) EXPECT_NE(process.end, "running") << kill;
  }
}

TEST_P(Mpirun, HasRanksThatStartAloneMeetInOneFolder) {
  for (const char* start : {"whofreed record ", "env LD_PRELOAD=$SHIM "}) {
    const Outcome outcome =
        shell("rm -rf whofreed.*; " + mpirun() + "-n 3 sh -c '" + start + "true; true' 2>&1 | wc -l");
    EXPECT_EQ(outcome.out, "1\n") << start;
    EXPECT_THAT(recorded("whofreed.*"), UnorderedElementsAre("0 true", "1 true", "2 true")) << start;
  }
}

TEST_F(Job, NeverMergesWithAnEarlierOneOfTheSameName) {
  // The name holds mpiexec's port, which this keeps to one that the kernel has just offered.
  output_of(
      R"(port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    export MPIEXEC_PORT_RANGE=$port:$port
    for ranks in 1 3; do mpirun.mpich -n $ranks whofreed record true; done
    mv whofreed.*-$port first; mv whofreed.*-$port-2 second)");
  EXPECT_THAT(recorded("first"), ElementsAre("0 true"));
  EXPECT_THAT(recorded("second"), UnorderedElementsAre("0 true", "1 true", "2 true"));
}

TEST_F(Job, StartsThroughALauncherWithArgumentsOfItsOwn) {
  output_of(
      R"(whofreed mpirun -o trace --launcher "env 'A=b c' mpirun.mpich -n 2" -- sh -c 'test "$A" = "b c"')");
  EXPECT_THAT(recorded(), UnorderedElementsAre("0 sh", "1 sh"));
}

TEST_F(Job, StartsThroughAnUnknownLauncher) {
  output_of(
      R"(printf '#!/bin/sh\nfor rank in 0 1; do env $GIVES=$rank "$@"; done' > 'my launcher'; chmod +x my*)");
  const std::string launch = " whofreed mpirun -o trace --launcher './my launcher' ";
  output_of("GIVES=PALS_RANKID" + launch + "true");
  EXPECT_THAT(recorded(), UnorderedElementsAre("0 true", "1 true"));
  EXPECT_EQ(shell("rm -r trace; GIVES=NUMBER" + launch + "true").status, 2);
  EXPECT_EQ(shell("rm -r trace; GIVES=NUMBER" + launch + "whofreed record error_path_frees_twice").status,
            23);
}

TEST_F(Job, FindsProgramsAndKeepsAnAgentAsOpenMpiDoes) {
  const std::string launch = "whofreed mpirun --launcher mpirun.openmpi -o trace -n 1 ";
  output_of("mkdir tools; cp /bin/echo nearby; cp /bin/echo tools/true");
  EXPECT_EQ(output_of(launch + "nearby a; " + launch + "--path $PWD/tools true b"), "a\nb\n");
  EXPECT_EQ(output_of("OMPI_MCA_orte_fork_agent='echo agent' " + launch + "true"), "agent true\n");
}

TEST_F(Job, RefusesBadUsageBeforeItMakesAFolder) {
  const auto refusal = [&](const std::string& arguments) {
    const Outcome outcome = shell("whofreed mpirun -o trace " + arguments);
    return std::to_string(outcome.status) + ' ' + outcome.err;
  };
  EXPECT_THAT(refusal("--ranks 3-1 -n 2 true"),
              AllOf(HasSubstr("2 whofreed: --ranks must be"), HasSubstr("'3-1'")));
  EXPECT_THAT(refusal("--launcher '' -n 2 true"), HasSubstr("2 whofreed: --launcher must be"));
  EXPECT_THAT(refusal("--launcher absent -n 2 true"), HasSubstr("127 whofreed: absent: command not found"));
  EXPECT_THAT(refusal(""), HasSubstr("2 whofreed: no program was given"));
  EXPECT_FALSE(exists("trace"));
}

TEST_F(Job, LeavesARankThatIsNotChosenAsItWouldBeAlone) {
  // glibc's own check ends it, which the shim would have forestalled.
  const std::string start = "PMI_RANK=0 PMI_SIZE=2 whofreed run --ranks 1 -o trace ";
  const Outcome outcome = shell(start + "error_path_frees_twice");
  EXPECT_EQ(outcome.status, 134);
  EXPECT_THAT(outcome.err, Not(HasSubstr("whofreed:")));
  EXPECT_FALSE(exists("trace"));
}

TEST_F(Job, TakesLeaksAsAFlagWithNoValue) {
  EXPECT_EQ(output_of("whofreed record -o trace --leaks printenv WHOFREED_LEAKS"), "1\n");
  EXPECT_EQ(
      output_of("whofreed mpirun -o trace --launcher mpirun.mpich --leaks -n 1 printenv WHOFREED_LEAKS"),
      "1\n");
}

}  // namespace
}  // namespace whofreed::e2e
