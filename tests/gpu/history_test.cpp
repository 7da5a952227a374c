#include "tests/gpu/gpu_sandbox.h"

namespace whofreed::e2e {
namespace {

using GpuHistory = OfBuild;

TEST_P(GpuHistory, TellsWhichResetEndedABlock) {
  watch("--history " + program("free_after_reset"));
  const Json findings = whole_report().at("findings");
  ASSERT_EQ(findings.size(), 3U);
  for (const Json& finding : findings) {
    const Json life = element_with(finding.at("story").at("lives"), {{"allocator", finding.at("allocator")}});
    EXPECT_EQ(life.at("fate"), "ended-in-bulk");
    EXPECT_EQ(life.at("free").at("function"), function("DeviceReset", ""));
  }
  output_of(
      "whofreed report --format json trace > report || python3 $SOURCES/harness/check_schema.py report");
}

TEST_P(GpuHistory, HasCallsAndDeviceMemoryInItsTimeline) {
  watch("--history " + program("waits_and_pauses"));
  const Json items = Json::parse(output_of("whofreed timeline trace")).at("traceEvents");
  EXPECT_GE(element_with(items, {{"cat", "gpu-wait"}, {"name", function("StreamSynchronize", "")}}).at("dur"),
            120000);
  EXPECT_EQ(element_with(items, {{"cat", "alloc"}, {"name", function("Malloc", "")}}).at("args").at("size"),
            64);
  EXPECT_EQ(element_with(items, {{"name", is_hip(GetParam()) ? "hip-device" : "cuda-device"}}).at("args"),
            Json({{"live bytes", 64}}));
}

INSTANTIATE_TEST_SUITE_P(Builds, GpuHistory, testing::Values("shared", "hip"), build_name);

}  // namespace
}  // namespace whofreed::e2e
