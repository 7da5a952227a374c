// Runs each program that has expectations in its comments, and holds the report to them.
#include "tests/e2e/harness/program.h"

namespace whofreed::e2e {
namespace {

namespace fs = std::filesystem;

std::vector<Case> builds_of(const fs::path& source) {
  const std::string folder = source.parent_path().filename();
  const auto on_mimalloc = [&](const char* compiler) { return Case{source, compiler, "mimalloc"}; };
  if (folder.starts_with("mpi_")) return {on_mimalloc("openmpi"), on_mimalloc("mpich")};
  if (folder.starts_with("pool_"))
    return {on_mimalloc("gcc"), on_mimalloc("gcc_O0"), on_mimalloc("clang"), on_mimalloc("clang_O0")};
  std::vector<Case> builds{on_mimalloc("gcc"), {source, "gcc", "system"}};
  if (folder == "bugs" && source.extension() != ".f90") builds.push_back(on_mimalloc("clang"));
  return builds;
}

std::vector<Case> cases_in(const std::string& folder) {
  std::vector<Case> cases;
  for (const fs::path& source : sources_in(fs::path(E2E_SOURCES) / "programs" / folder)) {
    for (const Case& build : builds_of(source)) {
      for (const Case& each : cases_of(build)) cases.push_back(each);
    }
  }
  return cases;
}

class Bug : public Program {};
class Correct : public Program {};

TEST_P(Bug, IsReported) { expect_reported(); }
TEST_P(Correct, IsLeftAlone) { expect_left_alone(); }

INSTANTIATE_TEST_SUITE_P(, Bug, testing::ValuesIn(cases_in("bugs")), name_of);
INSTANTIATE_TEST_SUITE_P(, Correct, testing::ValuesIn(cases_in("correct")), name_of);
INSTANTIATE_TEST_SUITE_P(Pool, Bug, testing::ValuesIn(cases_in("pool_bugs")), name_of);
INSTANTIATE_TEST_SUITE_P(Pool, Correct, testing::ValuesIn(cases_in("pool_correct")), name_of);
INSTANTIATE_TEST_SUITE_P(Mpi, Bug, testing::ValuesIn(cases_in("mpi_bugs")), name_of);
INSTANTIATE_TEST_SUITE_P(Mpi, Correct, testing::ValuesIn(cases_in("mpi_correct")), name_of);

}  // namespace
}  // namespace whofreed::e2e
