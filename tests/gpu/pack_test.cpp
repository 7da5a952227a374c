#include "tests/gpu/gpu_sandbox.h"

namespace whofreed::e2e {
namespace {

using PackedGpuRun = OfBuild;

TEST_P(PackedGpuRun, KeepsTheArchitecturesOfTheBinary) {
  output_of("cp " + program("resize") + " app");
  watch("./app");
  const std::string reports =
      "for format in text json; do whofreed report --format $format $trace || :; done";
  const std::string at_home = output_of("trace=trace; " + reports);
  EXPECT_THAT(at_home, HasSubstr("gfx803"));
  EXPECT_EQ(output_of("whofreed pack trace; rm -r app trace; trace=trace.wfpack; " + reports), at_home);
}

INSTANTIATE_TEST_SUITE_P(Builds, PackedGpuRun, testing::Values("hip"), build_name);

}  // namespace
}  // namespace whofreed::e2e
