// The vendors' own libraries, which without a device get as far as their error paths.
#include <cstring>

#include "common/trace_format.h"
#include "tests/gpu/gpu_sandbox.h"

namespace whofreed::e2e {
namespace {

class RealRuntime : public OfBuild {
 protected:
  // The program prints the same alone and watched, nothing is an error, and every function could be patched.
  void expect_unchanged(const std::string& environment, const std::string& name) {
    const Outcome alone = shell(environment + ' ' + program(name));
    if (alone.out.find("there is a device") != std::string::npos) GTEST_SKIP() << "this machine has a GPU";
    const Outcome watched = shell(environment + " whofreed run -o trace " + program(name));
    EXPECT_EQ(watched.status, alone.status) << watched.err;
    EXPECT_EQ(watched.out, alone.out);
    EXPECT_THAT(report().problems(), testing::Each("gpu-error")) << watched.err;
    EXPECT_EQ(gaps(), 0) << watched.err;
  }

  // Makes `library` the only libcuda.so.1 that can be found.
  static std::string with_driver(const std::string& library) {
    return "ln -sf " + library + " libcuda.so.1; LD_LIBRARY_PATH=$PWD";
  }

  // A stripped runtime shows only what it asks of a driver.
  void expect_first_failure(const std::string& status_name) {
    if (IsSkipped() || GetParam() == "real_stripped") return;
    const Json json = whole_report();
    const Json failure =
        element_with(json.at("findings"), {{"kind", "gpu-error"}, {"status_name", status_name}});
    EXPECT_EQ(failure.at("events").at(0).at("function"), function("Malloc", ""));
    for (const char* name :
         {"Malloc", "Malloc3D", "MallocAsync", "IpcOpenMemHandle", "Memcpy2D", "Memset", "Free"})
      element_with(json.at("gpu").at("functions"),
                   {{"name", function(name, "")}, {"calls", 1}, {"failures", 1}});
  }

 private:
  uint32_t gaps() {
    const std::string bytes = output_of("cat $(ls -S trace/*.wft | head -n 1)");  // the other is the launch
    trace::Process process;
    for (size_t offset = sizeof(trace::Header); offset + sizeof process <= bytes.size();
         offset += process.record.size) {
      std::memcpy(&process, &bytes[offset], sizeof process);
      if (process.record.type == trace::Type::Process) return process.gaps;
      if (process.record.size == 0) break;
    }
    throw std::runtime_error("the trace has no process");
  }
};

class RealCudart : public RealRuntime {};

TEST_P(RealCudart, WithNoDriver) {
  expect_unchanged("", "shows_every_status");
  expect_first_failure("cudaErrorInsufficientDriver");
}

TEST_P(RealCudart, WithTheToolkitsStubDriver) {
  expect_unchanged(with_driver("'" CUDA_LIBRARIES "/stubs/libcuda.so'"), "shows_every_status");
  expect_first_failure("cudaErrorStubLibrary");
}

// It makes all its look-ups, and then stops for want of the driver's private tables.
TEST_P(RealCudart, WithTheStandInDriver) {
  expect_unchanged(with_driver(std::string(kStandIns) + "/look_up_only/libcuda.so.1"), "shows_every_status");
  expect_first_failure("cudaErrorCallRequiresNewerDriver");
}

TEST_P(RealCudart, LaunchesFromNvcc) {
  expect_unchanged(with_driver("'" CUDA_LIBRARIES "/stubs/libcuda.so'"), "kernels");
  if (GetParam() != "real_stripped")
    element_with(whole_report().at("gpu").at("functions"), {{"name", "cudaMalloc"}, {"calls", 1}});
}

INSTANTIATE_TEST_SUITE_P(, RealCudart, testing::Values("real_shared", "real_static", "real_stripped"),
                         build_name);

class RealHip : public RealRuntime {};

TEST_P(RealHip, WithNoDevice) {
  expect_unchanged("", "shows_every_status");
  expect_first_failure("hipErrorInvalidDevice");
}

TEST_P(RealHip, ExampleFailsAtItsFirstCall) {
  const Outcome run = shell("HIP_VISIBLE_DEVICES=-1 whofreed run -o trace " + program("resize"));
  EXPECT_EQ(run.status, 134);
  const Json crash = element_with(whole_report().at("findings"), {{"kind", "crash"}});
  EXPECT_EQ(crash.at("gpu_calls").at("last_failed").at("function"), "hipMalloc") << run.err;
}

INSTANTIATE_TEST_SUITE_P(, RealHip, testing::Values("real_hip"), build_name);

}  // namespace
}  // namespace whofreed::e2e
