// MPI jobs that take more than one file of programs/ to describe.
#include "tests/e2e/harness/judge.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

constexpr int kTraceLimit = 100'000;

auto has_fields(const Fields& fields) { return testing::Field(&Finding::fields, IsSupersetOf(fields)); }

// Debian builds these for Open MPI alone.
class MpiSoftware : public Sandbox {
 protected:
  static constexpr const char* kPython = R"(python3 "$SOURCES/software/mpi_arrays.py")";

  // Returns the job's output.
  std::string run_clean(const std::string& program) {
    const Outcome job = shell("whofreed mpirun -o trace --launcher mpirun.openmpi -n 2 " + program);
    EXPECT_EQ(job.status, 0) << job.err;
    const Report json = report();
    EXPECT_EQ(json.findings.size(), 0) << job.err;
    EXPECT_GT(json.allocations(), 10000);
    EXPECT_LT(std::stoi(output_of("stat -c %s trace/* | sort -n | tail -1")), kTraceLimit);
    return job.out;
  }
};

TEST_F(MpiSoftware, Lammps) {
  const std::string lammps = R"(lmp -in "$SOURCES/software/argon.lammps" -var cells 5 -var steps 100)";
  const std::string alone = output_of("mpirun.openmpi -n 2 " + lammps + " >&2; cat result; rm result");
  run_clean(lammps);
  EXPECT_THAT(output_of("cat result"), AllOf(alone, HasSubstr("energy -")));
}

TEST_F(MpiSoftware, Hpcc) {
  output_of(R"(cp "$SOURCES/software/hpccinf.txt" .)");
  run_clean("hpcc");
  EXPECT_THAT(output_of("cat hpccoutf.txt"), HasSubstr("Success=1"));
}

TEST_F(MpiSoftware, Python) { EXPECT_EQ(run_clean(kPython), "['rank 1', 'rank 0'] 764550.0\n"); }

TEST_F(MpiSoftware, PythonWithAShortArray) {
  const Outcome job =
      shell("whofreed mpirun -o trace --launcher mpirun.openmpi -n 2 " + std::string(kPython) + " short");
  EXPECT_EQ(job.status, 23) << job.err;
  const Report json = report();
  ASSERT_THAT(json.findings,
              ElementsAre(has_fields({{"kind", "overflow"}, {"ranks", "[1]"}, {"size", "1600"}})));
  EXPECT_EQ(json.findings[0].event("call").function, "MPI_Bcast");
}

class EachMpi : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  static std::string job(const std::string& arguments) {
    return "whofreed mpirun -o trace --launcher mpirun." + GetParam() + ' ' + arguments;
  }

  Outcome run_example(const std::string& leftover) {
    output_of("mpicxx." + GetParam() +
              R"( -O2 -g -w "$SOURCES/../../examples/matrix_product/matrix_product.cpp" -o matrix_product)");
    Outcome outcome = shell(job("-n 4 ./matrix_product " + leftover));
    EXPECT_THAT(outcome.out, HasSubstr("   173   206   239   272\n")) << outcome.err;
    return outcome;
  }

  // Runs `stop` once both ranks have made their mistakes and hang. Their pids are in pid.0 and pid.1.
  void expect_evidence_after(const std::string& stop) {
    const Outcome outcome = shell("set -m\n" + job("-n 2 \"$PROGRAMS\"/" + GetParam() + "/hangs_after_bugs") +
                                  " & await test -s pid.0 -a -s pid.1\n" + stop + "\nwait $!");
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(unwrapped(outcome.err), HasSubstr("MPI_Bcast"));
    const Report json = report();
    EXPECT_THAT(json.findings,
                UnorderedElementsAre(has_fields({{"kind", "overflow"}, {"ranks", "[1]"}, {"count", "3"}}),
                                     has_fields({{"kind", "free-in-flight"}, {"ranks", "[0,1]"}})))
        << outcome.err;
    ASSERT_EQ(json.processes.size(), 2);
    for (const Process& process : json.processes) EXPECT_GT(process.allocations, 0);
  }
};

TEST_P(EachMpi, ExampleWithAnEmptyMatrix) {
  const Outcome outcome = run_example("");
  const Report json = report();
  EXPECT_THAT(json.findings,
              UnorderedElementsAre(
                  has_fields({{"kind", "overflow"}, {"ranks", "[1,2,3]"}, {"size", "0"}, {"given", "48"}}),
                  has_fields({{"kind", "mismatched-free"}, {"ranks", "[0,1,2,3]"}}),
                  has_fields({{"kind", "mismatched-free"}, {"ranks", "[0]"}, {"size", "48"}}),
                  has_fields({{"kind", "mismatched-free"}, {"ranks", "[0]"}, {"size", "64"}})))
      << outcome.err;
  EXPECT_EQ(json.findings.at(0).kind, "overflow");
  EXPECT_THAT(unwrapped(outcome.err), AllOf(HasSubstr("ranks 1-3"), HasSubstr("MPI_Bcast(b, shape.cells()"),
                                            HasSubstr("auto* b = new float[shape.cells()];")));
}

TEST_P(EachMpi, ExampleWithAHugeMatrix) {
  const Outcome outcome = run_example("20000");
  const Report json = report();
  EXPECT_THAT(json.problems(), ElementsAre("mismatched-free", "mismatched-free", "mismatched-free"));
  EXPECT_THAT(json.findings, Contains(has_fields({{"kind", "uneven-size"}}))) << outcome.err;
}

TEST_P(EachMpi, InterruptLosesNothing) { expect_evidence_after("kill -INT -- -$!"); }
TEST_P(EachMpi, TerminationLosesNothing) { expect_evidence_after("kill -TERM $(cat pid.*)"); }
TEST_P(EachMpi, KillLosesNothing) { expect_evidence_after("kill -KILL $(cat pid.*)"); }

INSTANTIATE_TEST_SUITE_P(, EachMpi, testing::Values("openmpi", "mpich"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace whofreed::e2e
