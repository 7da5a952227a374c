// What a report says beside its findings, and the examples, all on the stand-ins.
#include <numeric>

#include "tests/gpu/gpu_sandbox.h"

namespace whofreed::e2e {
namespace {

constexpr uint64_t kMiB = 1 << 20;

std::vector<std::string> functions_of(const Json& calls) {
  std::vector<std::string> names;
  for (const Json& call : calls) names.push_back(call.at("function"));
  return names;
}

uint64_t sum(const std::vector<uint64_t>& counts) {
  return std::accumulate(counts.begin(), counts.end(), uint64_t{0});
}

class EachRuntime : public OfBuild {};

TEST_P(EachRuntime, GivesPeakAndRemainingBytesOfEachDevice) {
  EXPECT_EQ(watch(program("fills_the_device")).status, 0);
  const Json memory = whole_report().at("gpu").at("memory");
  EXPECT_EQ(memory.size(), 3) << memory;
  element_with(memory,
               {{"device", 0}, {"peak_bytes", 1000 * kMiB}, {"live_bytes", 610 * kMiB}, {"live_blocks", 7}});
  element_with(memory, {{"device", 1},
                        {"peak_bytes", 900 * kMiB},
                        {"live_bytes", 800 * kMiB},
                        {"reclaimed_bytes", 900 * kMiB}});
  element_with(
      memory,
      {{"device", nullptr}, {"peak_bytes", 3 * kMiB}, {"runtime", is_hip(GetParam()) ? "hip" : "cuda"}});
}

TEST_P(EachRuntime, ListsTheHoldersWhenMemoryRunsOut) {
  const Outcome run = watch(program("fills_the_device"));
  ASSERT_THAT(report().problems(), ElementsAre("gpu-error")) << run.err;
  const Json failure = element_with(
      whole_report().at("findings"),
      {{"detail", "out-of-memory"}, {"device", 0}, {"given", 200 * kMiB}, {"live_bytes", 910 * kMiB}});
  const Json& holders = failure.at("holders");
  ASSERT_EQ(holders.size(), 3) << holders;
  EXPECT_EQ(holders[0].at("blocks"), 6);
  EXPECT_EQ(holders[0].at("bytes"), 600 * kMiB);
  EXPECT_THAT(own_line(holders[0].at("stack")), HasSubstr("100 * MiB"));
  EXPECT_THAT(own_line(holders[1].at("stack")), HasSubstr("300 * MiB"));
  EXPECT_THAT(own_line(holders[2].at("stack")), HasSubstr("10 * MiB"));
}

TEST_P(EachRuntime, ShowsTheCallsBeforeACrash) {
  EXPECT_EQ(watch(program("crashes_after_a_failure")).status, 134);
  const Json calls = element_with(whole_report().at("findings"), {{"kind", "crash"}}).at("gpu_calls");
  const std::string launch = function("LaunchKernel", "cuLaunchKernel");
  EXPECT_EQ(calls.at("in_call"), nullptr);
  EXPECT_EQ(calls.at("last_failed").at("function"), launch);
  EXPECT_EQ(calls.at("last_failed").at("status"), 209);
  EXPECT_THAT(functions_of(calls.at("recent")),
              testing::IsSupersetOf({function("Malloc", "cuMemAlloc"), launch}));
  EXPECT_EQ(calls.at("recent").back().at("function"), function("Free", "cuMemFree"));
}

TEST_P(EachRuntime, CountsEachOutermostCallOnce) {
  EXPECT_EQ(watch(program("waits_and_pauses")).status, 0);
  const Json gpu = whole_report().at("gpu");
  std::map<std::string, uint64_t> calls;
  for (const Json& each : gpu.at("functions")) calls[each.at("work")] += each.at("calls").get<uint64_t>();
  EXPECT_THAT(calls, testing::IsSupersetOf({testing::Pair("launch", 1000), testing::Pair("copy", 30),
                                            testing::Pair("fill", 1), testing::Pair("wait", 2),
                                            testing::Pair("memory", 1)}));
  EXPECT_EQ(sum(gpu.at("launch_rate").at("launches")), 1000);
}

// The program sleeps for 120 ms at each of the two places. A busy machine can only add to that.
TEST_P(EachRuntime, FindsTheLongWaitAndTheLongGap) {
  watch(program("waits_and_pauses"));
  const Json gpu = whole_report().at("gpu");
  const std::string wait = function("StreamSynchronize", "cuStreamSynchronize");
  const Json totals = element_with(gpu.at("functions"), {{"name", wait}});
  EXPECT_GE(totals.at("longest_ns"), 110'000'000);
  EXPECT_EQ(totals.at("total_ns"), totals.at("longest_ns"));
  const Json longest = element_with(gpu.at("longest_waits"), {{"function", wait}});
  EXPECT_EQ(longest.at("ns"), totals.at("longest_ns"));
  EXPECT_THAT(own_line(longest.at("stack")), HasSubstr("StreamSynchronize"));
  const Json gap = element_with(gpu.at("longest_gaps"), {{"function", function("Memset", "cuMemsetD8")}});
  EXPECT_GE(gap.at("ns"), 110'000'000);
  EXPECT_THAT(own_line(gap.at("stack")), HasSubstr("Memset"));
}

TEST_P(EachRuntime, SaysWhichCallARunningJobIsIn) {
  const Outcome outcome =
      shell("mkfifo input; whofreed record -o trace " + program("waits_and_pauses") + R"( <input >output &
    exec 3>input
    await grep -q waiting output
    whofreed report trace >&2
    whofreed report --format json trace
    exec 3>&-
    wait $!)");
  EXPECT_EQ(outcome.status, 0);
  const Json running = Json::parse(outcome.out);
  const Json process = element_with(running.at("processes"), {{"end", "running"}});
  const Json thread = element_with(process.at("gpu").at("threads"), {{"name", "solver"}});
  const std::string wait = function("DeviceSynchronize", "cuCtxSynchronize");
  EXPECT_EQ(thread.at("in_call").at("function"), wait);
  EXPECT_THAT(outcome.err, HasSubstr(wait));
  element_with(running.at("gpu").at("functions"), {{"work", "launch"}, {"calls", 1000}});
}

TEST_P(EachRuntime, LeavesTheStatusOfEveryWrongFree) {
  const std::string alone = output_of(program("shows_every_pair"));
  const Outcome watched = watch(program("shows_every_pair"));
  EXPECT_EQ(watched.status, 23);
  EXPECT_EQ(watched.out, alone);
}

TEST_P(EachRuntime, NamesNoLeakUnlessAsked) {
  EXPECT_EQ(watch(program("every_family_leaked")).status, 0);
  EXPECT_THAT(report().problems(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, EachRuntime, testing::Values("shared", "stripped", "hip"), build_name);

class UnderPython : public OfBuild {};

TEST_P(UnderPython, RuntimeLoadedLocallyIsWatched) {
  const std::string runtime = is_hip(GetParam()) ? "hip" : "cuda";
  const std::string library = is_hip(GetParam()) ? "libgalaxyhip.so.5" : "libcudart.so.13";
  const Outcome run = watch(R"(python3 -c '
import ctypes, sys
runtime = ctypes.CDLL(sys.argv[1], ctypes.RTLD_LOCAL)
block = ctypes.c_void_p()
runtime[sys.argv[2] + "Malloc"](ctypes.byref(block), ctypes.c_size_t(777))
print([runtime[sys.argv[2] + "Free"](block) for _ in range(2)])' )" +
                            std::string(kStandIns) + '/' + library + ' ' + runtime);
  EXPECT_EQ(run.out, "[0, 1]\n");
  ASSERT_THAT(report().problems(), ElementsAre("double-free")) << run.err;
  element_with(whole_report().at("findings"), {{"allocator", runtime + "-device"}, {"size", 777}});
}

INSTANTIATE_TEST_SUITE_P(, UnderPython, testing::Values("shared", "hygon"), build_name);

class FromNvcc : public OfBuild {};

TEST_P(FromNvcc, FailedLaunchNamesKernelAndArchitectures) {
  const Outcome run = watch(program("kernels"));
  EXPECT_EQ(run.out, "0\n209\n0\n");
  ASSERT_THAT(report().problems(), ElementsAre("gpu-error")) << run.err;
  const Json failure = element_with(whole_report().at("findings"), {{"detail", "no-device-code"}});
  EXPECT_THAT(failure.at("kernel").get<std::string>(), HasSubstr("fill<float>"));
  EXPECT_EQ(failure.at("device_architecture"), "sm_90");
  EXPECT_THAT(failure.at("binary_architectures"), testing::UnorderedElementsAre("sm_75", "compute_120"));
  EXPECT_THAT(run.err, HasSubstr("kernels.cu:12"));
}

TEST_P(FromNvcc, WhollyStrippedProgramIsWatched) {
  EXPECT_EQ(shell("strip -o convolve " + program("convolve") + " && whofreed run -o trace --leaks ./convolve")
                .status,
            0);
  EXPECT_THAT(report().problems(), testing::AllOf(testing::SizeIs(4), testing::Each("leak")));
}

TEST_P(FromNvcc, ExampleThatNeverFreesGetsItsLines) {
  const Outcome run = watch("--leaks " + program("convolve"));
  EXPECT_EQ(run.status, 0);
  const Json findings = whole_report().at("findings");
  std::map<std::string, std::string> allocators;
  for (const Json& leak : findings) {
    EXPECT_EQ(leak.at("kind"), "leak");
    EXPECT_EQ(leak.value("detail", ""), "ended-in-bulk");
    EXPECT_THAT(own_line(element_with(leak.at("events"), {{"role", "free"}}).at("stack")),
                HasSubstr("cudaDeviceReset"));
    const std::string line = own_line(element_with(leak.at("events"), {{"role", "alloc"}}).at("stack"));
    allocators[line.substr(0, line.find(',')).substr(line.find('&') + 1)] = leak.at("allocator");
  }
  using testing::Pair;
  EXPECT_THAT(allocators, ElementsAre(Pair("filter", "cuda-device"), Pair("image", "cuda-device"),
                                      Pair("result", "cuda-device"), Pair("staging", "cuda-pinned")))
      << run.err;
}

// Launches 100,000 to 100,019 take 10 ms each.
TEST_P(FromNvcc, ExampleOfManyLaunchesShowsItsStall) {
  const Outcome run =
      shell("STAND_IN_STALL=100000,20,10000 whofreed run -o trace " + program("relax") + " 200000");
  EXPECT_EQ(run.status, 0);
  const Json gpu = whole_report().at("gpu");
  const Json launches = element_with(gpu.at("functions"), {{"work", "launch"}, {"calls", 200000}});
  EXPECT_GE(launches.at("total_ns"), 190'000'000);
  EXPECT_EQ(sum(gpu.at("launch_rate").at("launches")), 200000);
  const Json wait = element_with(gpu.at("longest_waits"), {{"function", launches.at("name")}});
  EXPECT_GE(wait.at("ns"), 9'000'000);
  EXPECT_THAT(run.err, HasSubstr("relax.cu:31"));
  EXPECT_LT(std::stoul(output_of("cat trace/*.wft | wc -c")), kMiB);
}

TEST_P(FromNvcc, RunningJobNamesTheKernelThatItIsLaunching) {
  const Outcome outcome =
      shell("STAND_IN_STALL=10,60,999000 whofreed record -o trace " + program("relax") + R"( &
    is_launching() { whofreed report trace >report && grep -q 'is in [_a-z]*LaunchKernel' report; }
    await is_launching
    kill $!
    cat report)");
  // The driver's caller is the hidden runtime, and not the kernel's stub.
  const bool is_hidden = GetParam() == "stripped";
  EXPECT_THAT(
      unwrapped(outcome.out),
      HasSubstr(is_hidden ? "is in cuLaunchKernel" : "called in the launch of relax(float const*, float*)."));
}

INSTANTIATE_TEST_SUITE_P(, FromNvcc, testing::Values("shared", "static", "stripped"), build_name);

class FromHipcc : public OfBuild {};

TEST_P(FromHipcc, ExampleOfTheWrongArchitectureNamesBoth) {
  const Outcome run = watch(program("resize"));
  EXPECT_EQ(run.status, 134);
  const Json findings = whole_report().at("findings");
  const Json failure =
      element_with(findings, {{"detail", "no-device-code"}, {"status_name", "hipErrorNoBinaryForGpu"}});
  EXPECT_THAT(failure.at("kernel").get<std::string>(), HasSubstr("fill<double>"));
  EXPECT_THAT(failure.at("binary_architectures"), ElementsAre("gfx803"));
  EXPECT_THAT(failure.at("device_architecture").get<std::string>(), testing::StartsWith("gfx906"));
  const Json calls = element_with(findings, {{"kind", "crash"}}).at("gpu_calls");
  EXPECT_THAT(functions_of(calls.at("recent")), ElementsAre("hipMalloc", "hipLaunchKernel", "hipFree"));
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("gfx803"), HasSubstr("gfx906"), HasSubstr("--offload-arch")));
}

TEST_P(FromHipcc, RuntimeThatAbortsInTheLaunchStillGivesTheBinarysArchitecture) {
  const Outcome run = shell("STAND_IN_ABORTS=1 whofreed run -o trace " + program("resize"));
  EXPECT_EQ(run.status, 134);
  const Json crash =
      element_with(whole_report().at("findings"), {{"kind", "crash"}, {"call_state", "running"}});
  EXPECT_EQ(crash.at("gpu_calls").at("in_call").at("function"), "hipLaunchKernel");
  EXPECT_THAT(crash.at("binary_architectures"), ElementsAre("gfx803"));
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("fill<double>"), HasSubstr("gfx803")));
}

TEST_P(FromHipcc, ExampleBuiltForTheDeviceIsClean) {
  EXPECT_EQ(watch("--leaks " + program("resize_mended")).out, "resized\n");
  EXPECT_THAT(report().problems(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, FromHipcc, testing::Values("hip", "hygon"), build_name);

class HardwareCheck : public OfBuild {};

// Only the programs that take a shared runtime can be given the stand-in. A few cases show that all can run.
TEST_P(HardwareCheck, RunsFromItsBundleOnTheStandIns) {
  output_of("'" GPU_SOURCES R"(/hardware/bundle' "$BUILD" made; mv made moved
    find moved/sources -type f ! -name 'every_family_*' ! -name 'virtual_*' -delete)");
  const Outcome outcome = shell("LD_LIBRARY_PATH=" + std::string(kStandIns) + " moved/check results.txt");
  const std::string results = output_of("cat results.txt");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(results, HasSubstr("shared: starts, and is watched"));
  EXPECT_THAT(results, HasSubstr("static: DOES NOT START even without whofreed"));
  EXPECT_THAT(results, HasSubstr("shared every_family_freed_twice: as expected"));
  EXPECT_THAT(results, testing::Not(HasSubstr("DIFFERS")));
  EXPECT_LT(std::stoul(output_of("du --summarize --bytes moved")), 64 * kMiB);
  EXPECT_EQ(output_of("ldd moved/bin/whofreed | awk '$2 == \"=>\" && $1 !~ /^lib[cm].so/'"), "");
}

INSTANTIATE_TEST_SUITE_P(, HardwareCheck, testing::Values("real_shared"), build_name);

}  // namespace
}  // namespace whofreed::e2e
