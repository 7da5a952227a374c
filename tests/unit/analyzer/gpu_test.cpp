#include <unistd.h>

#include <chrono>
#include <csignal>
#include <random>

#include "analyzer/regular_file.h"
#include "common/destination.h"
#include "common/elf/elf_file.h"
#include "tests/unit/analyzer/with_json.h"

namespace whofreed::report {
namespace {

using testing::HasSubstr;
using testing::Not;
using trace::Detail;
using trace::Kind;
using trace::Role;
using trace::Severity;

constexpr uint64_t kSecond = 1'000'000'000;

class Gpus : public WithJson {
 protected:
  Gpus() { start({.pid = 7, .end = trace::End::Exit}); }

  void start(const trace::Process& process) {
    file_ = {};
    file_.process(process);
    file_.add(trace::Module{.id = 1, .path = file_.text("/no/such/app")});
  }

  void load_binary(const std::string& path) {
    const RegularFile file(path);
    file_.add(trace::Module{.id = 1,
                            .path = file_.text(path),
                            .build_id = file_.text(elf::ElfFile(path.c_str()).build_id()),
                            .file_size = file.size(),
                            .modified_at = file.modified_at()});
  }

  trace::Ref function(std::string_view name, uint64_t calls = 1, uint64_t time = 1000) {
    return file_.add(trace::GpuFunction{
        .name = file_.text(name), .calls = calls, .total_time = time, .longest_time = time / 2});
  }

  void add_error(std::string_view call, trace::Finding finding) {
    finding.kind = Kind::GpuError;
    finding.severity = Severity::Warning;
    finding.events = {file_.event(Role::Call, call, 1, 0x20)};
    file_.add(finding);
  }

  void add_failed_launch(std::string_view call, std::string_view device) {
    add_error(call, {.detail = Detail::NoDeviceCode,
                     .status = 209,
                     .status_name = file_.text("NoBinaryForGpu"),
                     .kernel = file_.text("_Z4fillPi"),
                     .device_architecture = file_.text(device)});
  }

  void add_leak(uint64_t site, uint64_t blocks, uint32_t device, bool reclaimed) {
    file_.add(trace::Finding{.kind = Kind::Leak,
                             .severity = Severity::Warning,
                             .detail = reclaimed ? Detail::EndedInBulk : Detail::None,
                             .count = blocks,
                             .allocator = file_.text("cuda-device"),
                             .size = 100,
                             .events = {file_.event(Role::Alloc, "cudaMalloc", 1, site),
                                        reclaimed ? file_.event(Role::Free, "cudaDeviceReset", 1, 0x90) : 0},
                             .device = device + 1,
                             .leaked_bytes = 100 * blocks});
  }

  // hipMalloc, a launch that fails, and hipFree, which may not have returned.
  void add_calls(uint64_t last_started_at, uint64_t last_time) {
    const trace::GpuCall launch{function("hipLaunchKernel"), 209, trace::Frame::of(1, 0x20), 20, 5};
    file_.add(trace::GpuThread{
        .identity = {.id = 1},
        .calls = 3,
        .recent = {{{function("hipMalloc"), 0, trace::Frame::of(1, 0x10), 10, 5},
                    launch,
                    {function("hipFree"), 0, trace::Frame::of(1, 0x30), last_started_at, last_time}}},
        .last_failed = launch,
        .last_failed_status_name = file_.text("NoBinaryForGpu")});
  }

  // 1,000 launches in each of the first five seconds, and 10 in each of the next five.
  void add_activity(uint64_t started_at, uint64_t wait) {
    trace::GpuActivity activity{.started_at = started_at, .interval_time = kSecond};
    for (size_t i = 0; i < 10; ++i) activity.intervals[i] = {i < 5 ? 1000U : 10U, kSecond / 2};
    activity.longest_waits[3] = {
        function("cudaLaunchKernel", 5050, 4 * kSecond), 0, started_at + 6 * kSecond, wait, {.id = 1}};
    activity.longest_gaps[0] = {function("cudaLaunchKernel", 1, 0), 0, started_at, kSecond / 4, {.id = 1}};
    file_.add(activity);
  }

  TraceBuilder file_;
};

TEST_F(Gpus, AFreeAfterAResetNamesTheResetAndTheDevice) {
  file_.add(trace::Finding{.kind = Kind::DoubleFree,
                           .detail = Detail::EndedInBulk,
                           .allocator = file_.text("cuda-device"),
                           .size = 64,
                           .events = {file_.event(Role::BadFree, "cudaFree", 1, 0x30),
                                      file_.event(Role::Free, "cudaDeviceReset", 1, 0x20)},
                           .device = 2});
  add(file_);
  EXPECT_THAT(
      prose(),
      HasSubstr("a device block of 64 bytes on device 1 that it had already ended with cudaDeviceReset"));
  EXPECT_THAT(prose(), Not(HasSubstr("the pool")));
  expect_json(R"({"findings": [{"allocator": "cuda-device", "device": 1}]})");
}

TEST_F(Gpus, AWrongFreeNamesTheRightOne) {
  uint64_t site = 0;
  for (const auto& [allocator, alloc] : {std::pair("cuda-pinned", "cudaMallocHost"),
                                         {"cuda-device", "cuMemAlloc"},
                                         {"hip-array", "hipMallocMipmappedArray"},
                                         {"heap", "operator new[]"}}) {
    file_.add(trace::Finding{.kind = Kind::MismatchedFree,
                             .detail = Detail::WrongAllocator,
                             .allocator = file_.text(allocator),
                             .events = {file_.event(Role::BadFree, "hipFree", 1, 0x30),
                                        file_.event(Role::Alloc, alloc, 1, ++site)}});
  }
  add(file_);
  expect_json(R"({"findings": [{"release_with": "cudaFreeHost"}, {"release_with": "cuMemFree"},
    {"release_with": "hipFreeMipmappedArray"}, {"release_with": "delete[]"}]})");
}

TEST_F(Gpus, LeaksAreOneForEachSiteLargestFirst) {
  add_leak(0x10, 1, 0, false);
  add_leak(0x20, 2, 0, false);
  add_leak(0x20, 3, 1, true);
  add(file_);
  expect_json(
      R"({"verdict": "clean", "findings": [{"count": 5, "leaked_bytes": 500, "reclaimed_blocks": 3, "devices": [0, 1]}, {"count": 1}]})");
  EXPECT_THAT(prose(), HasSubstr("cudaDeviceReset reclaimed 3 of them."));
}

TEST_F(Gpus, MemoryIsAlwaysGivenAndPointsToLeaks) {
  for (const uint32_t leaks : {1, 0}) {
    start({.pid = 7 + leaks, .end = trace::End::Exit, .leaks = leaks});
    file_.add(trace::DeviceMemory{.runtime = file_.text("cuda"),
                                  .device = 1,
                                  .peak_bytes = 4096 + leaks,
                                  .live_bytes = 1024,
                                  .live_blocks = 2});
    add(file_);
    EXPECT_EQ(prose().find("--leaks") == std::string::npos, leaks == 1);
  }
  EXPECT_THAT(prose(), HasSubstr("cuda device 0 4.0 KiB 2.0 KiB in 4 blocks none"));
  expect_json(R"({"gpu": {"memory": [{"device": 0, "peak_bytes": 4097, "live_bytes": 2048}]}})");
}

TEST_F(Gpus, OutOfMemoryListsTheHolders) {
  const trace::Ref holders = file_.add(trace::Holders{
      .live_bytes = 3072, .largest = {{{file_.event(Role::Alloc, "cudaMalloc", 1, 0x10), 2, 2048}}}});
  add_error("cudaMalloc", {.detail = Detail::OutOfMemory, .given = 4096, .status = 2, .holders = holders});
  add(file_);
  EXPECT_THAT(prose(),
              HasSubstr("failed with status 2. It asked for 4.0 KiB while the process held 3.0 KiB."));
  EXPECT_THAT(prose(), HasSubstr("2.0 KiB in 2 blocks from cudaMalloc in app+0x10"));
}

TEST_F(Gpus, AKernelFaultPointsToTheVendorsTool) {
  add_error("cudaMemcpy", {.detail = Detail::KernelFault, .status = 700});
  add_error("hipMemcpy", {.detail = Detail::KernelFault, .status = 700});
  add(file_);
  EXPECT_THAT(prose(),
              testing::ContainsRegex("an earlier kernel may be to blame.*compute-sanitizer.*rocgdb"));
}

TEST_F(Gpus, ACrashShowsWhichCallsSucceededFailedAndNeverReturned) {
  add_calls(30, trace::GpuCall::kRunning);
  add_failed_launch("hipLaunchKernel", "gfx936");
  file_.add(trace::Finding{.kind = Kind::Crash,
                           .signal = SIGABRT,
                           .events = {file_.event(Role::Call, "hipFree", 1, 0x30)},
                           .call_state = trace::CallState::Running});
  add(file_);
  EXPECT_THAT(prose(), HasSubstr("hipMalloc succeeded app+0x10 hipLaunchKernel failed with NoBinaryForGpu "
                                 "(209) app+0x20 hipFree never returned"));
  EXPECT_THAT(prose(), Not(HasSubstr("the pool")));
  expect_json(
      R"j({"findings": [{"kind": "crash", "related": [1], "kernel": "fill(int*)", "device_architecture": "gfx936",
    "gpu_calls": {"in_call": {"function": "hipFree"}, "last_failed": {"status": 209}}}, {"kind": "gpu-error"}]})j");
}

TEST_F(Gpus, AFailedHipLaunchComparesTheBinaryWithTheDevice) {
  if (!std::filesystem::exists(PROBE_FOLDER "/hip.so")) GTEST_SKIP() << "there is no hipcc";
  load_binary(PROBE_FOLDER "/hip.so");
  add_failed_launch("hipLaunchKernel", "gfx936:xnack-");
  add(file_);
  EXPECT_THAT(
      prose(),
      HasSubstr(
          "holds code for gfx803 and gfx90a:xnack-. The device is gfx936:xnack-, which can run none of it."));
  EXPECT_THAT(prose(), HasSubstr("--offload-arch=gfx936,"));
}

TEST_F(Gpus, PtxMakesAMismatchHarmless) {
  if (!std::filesystem::exists(PROBE_FOLDER "/cuda.so")) GTEST_SKIP() << "there is no nvcc";
  load_binary(PROBE_FOLDER "/cuda.so");
  add_failed_launch("cudaLaunchKernel", "sm_120");
  add(file_);
  EXPECT_THAT(prose(), HasSubstr("compute_86 (PTX)"));
  expect_json(R"({"findings": [{"fit": "compiled"}]})");
}

TEST_F(Gpus, TheSlowdownShowsInTheLaunchRate) {
  add_activity(100 * kSecond, 2 * kSecond);
  add(file_);
  const std::string text = prose();
  EXPECT_THAT(text, HasSubstr("cudaLaunchKernel 5,051 0 4.0 s 2.0 s"));
  EXPECT_THAT(text, HasSubstr("4.0 s " + std::string(40, '#') + " 1,000/s 500.0 ms in calls 5.0 s # 10/s"));
  EXPECT_THAT(text, HasSubstr("2.0 s in cudaLaunchKernel"));
  EXPECT_THAT(text, HasSubstr("250.0 ms before cudaLaunchKernel"));
}

TEST_F(Gpus, ProcessesShareOneClock) {
  for (const uint32_t late : {0, 2}) {
    start({.pid = 7 + late, .end = trace::End::Exit});
    add_activity((100 + late) * kSecond, late + 1);
    add(file_);
  }
  expect_json(
      R"({"gpu": {"launch_rate": {"launches": [1000, 1000, 2000, 2000, 2000, 1010, 1010, 20, 20, 20, 10, 10]},
    "functions": [{"calls": 10102}], "longest_waits": [{"pid": 9, "ns": 3}, {"pid": 7}]}})");
}

TEST_F(Gpus, ARunningThreadIsShownInItsCall) {
  file_ = {};
  file_.process({.pid = static_cast<uint32_t>(getpid()),
                 .start_ticks = start_ticks(getpid()),
                 .host = file_.text(host_name().view())});
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  add_calls(static_cast<uint64_t>(now.count()) - 7200 * kSecond, trace::GpuCall::kRunning);
  add(file_);
  EXPECT_THAT(prose(), HasSubstr("Thread 1 is in hipFree for 2 h"));
}

TEST_F(Gpus, DamagedRecordsStillGiveBothReports) {
  start({.pid = 7, .rank = 1, .end = trace::End::Exit, .world_size = 2});
  add_activity(kSecond, kSecond);
  add_calls(30, trace::GpuCall::kRunning);
  add_leak(0x10, 2, 0, true);
  add_failed_launch("hipLaunchKernel", "gfx936");
  file_.add(trace::Finding{.kind = Kind::Crash, .events = {file_.event(Role::Call, "hipFree", 1, 0x30)}});
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = file_.bytes();
    for (int hits = 0; hits < 60; ++hits)
      bytes[sizeof(trace::Header) + random() % (bytes.size() - sizeof(trace::Header))] =
          static_cast<char>(random() % (seed % 2 == 0 ? 256 : 20));
    write("a.wft", bytes);
    ASSERT_THAT(report(), HasSubstr("Not watched")) << seed;
    ASSERT_EQ(json_report()["schema"], 1) << seed;
  }
}

}  // namespace
}  // namespace whofreed::report
