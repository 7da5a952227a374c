// Runs each program that has expectations in its comments on the stand-ins, and holds the report to them.
#include <sstream>

#include "tests/e2e/harness/program.h"
#include "tests/gpu/toolkits.h"

namespace whofreed::e2e {
namespace {

namespace fs = std::filesystem;

std::vector<Case> cases_in(const std::string& folder) {
  std::vector<Case> cases;
  for (const fs::path& source : sources_in(fs::path(GPU_SOURCES) / "programs" / folder)) {
    const std::string only = read_expectations(source).joined("only");
    std::istringstream builds(only.empty() ? "shared stripped hip" : only);
    const fs::path twin = fs::path(GPU_BUILD) / "programs" / "twins" / source.filename();
    for (std::string build; builds >> build;)
      cases.push_back({is_hip(build) ? twin : source, build, "mimalloc"});
  }
  return cases;
}

class GpuProgram : public Program {
  void SetUp() override { SKIP_WITHOUT_TOOLKIT(GetParam().compiler); }
};

class Bug : public GpuProgram {};
class Correct : public GpuProgram {};

TEST_P(Bug, IsReported) { expect_reported(); }
TEST_P(Correct, IsLeftAlone) { expect_left_alone(); }

INSTANTIATE_TEST_SUITE_P(, Bug, testing::ValuesIn(cases_in("bugs")), name_of);
INSTANTIATE_TEST_SUITE_P(, Correct, testing::ValuesIn(cases_in("correct")), name_of);

}  // namespace
}  // namespace whofreed::e2e
