#include "analyzer/findings/gpu_summary.h"

#include <fmt/core.h>

#include "analyzer/findings/phrases.h"
#include "analyzer/prose.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

using namespace phrases;
using trace::Detail;
using trace::Role;

constexpr size_t kArchitecturesNamed = 12;

std::string_view verdict_on(Fit fit) {
  switch (fit) {
    case Fit::Native:
      return ", which can run that code";
    case Fit::Compiled:
      return ". No machine code fits it, but that is harmless: the driver compiles the portable code for it";
    case Fit::None:
      return ", which can run none of it";
    default:
      return "";
  }
}

std::string architectures(const GpuContext& gpu) {
  const std::string& device = gpu.device_architecture;
  if (gpu.binary_architectures.empty())
    return device.empty() ? "" : fmt::format(" The device is {}.", device);
  std::vector<std::string> names = gpu.binary_architectures;
  for (std::string& name : names) name += is_ptx(name) ? " (PTX)" : "";
  const std::string held = fmt::format(" The binary {} holds code for {}", base_name(gpu.binary),
                                       join_some(names, kArchitecturesNamed));
  if (device.empty()) return held + "; the device's architecture is not known.";
  return fmt::format("{}. The device is {}{}.", held, device, verdict_on(gpu.fit));
}

std::string kernel_of(const GpuContext& gpu) {
  return gpu.kernel.empty() ? "" : " for the kernel " + shortened(gpu.kernel, kKernelNameLimit);
}

std::string shortage(const Finding& finding) {
  if (finding.facts.detail != Detail::OutOfMemory) return "";
  const GpuContext& gpu = *finding.gpu;
  return fmt::format(" It asked for {}{}.", byte_size(finding.facts.given),
                     gpu.holders.empty() ? "" : " while the process held " + byte_size(gpu.live_bytes));
}

std::string rebuild_advice(const GpuContext& gpu) {
  const std::string device = gpu.device_architecture.substr(0, gpu.device_architecture.find(':'));
  const bool hip = gpu.api == Api::Hip;
  return fmt::format("a build for other GPUs than this one. Compile with {}={}, or set {}.",
                     hip ? "--offload-arch" : "-arch", device.empty() ? "ARCH" : device,
                     hip ? "CMAKE_HIP_ARCHITECTURES" : "CMAKE_CUDA_ARCHITECTURES");
}

std::string crash_cause(const GpuContext& gpu) {
  if (gpu.calls->in_call && !gpu.kernel.empty() && gpu.fit == Fit::Unknown)
    return rebuild_advice(gpu) + " Otherwise a bad argument, or damage done earlier.";
  if (gpu.calls->in_call) {
    return "a bad argument, a runtime that cannot use the binary or the device, or damage done earlier; see "
           "the program's own output.";
  }
  const auto& recent = gpu.calls->recent;
  const bool is_recent = std::any_of(
      recent.begin(), recent.end(), [](const GpuCall& call) { return call.state == GpuCall::State::Failed; });
  return is_recent ? "the failed GPU call, whose error was thrown and not caught, or was ignored." : "";
}

}  // namespace

std::string describe_status(int status, const std::string& name) {
  return name.empty() ? fmt::format("status {}", status) : fmt::format("{} ({})", name, status);
}

std::string gpu_error_summary(const Finding& finding) {
  const GpuContext& gpu = *finding.gpu;
  return fmt::format("{} called {}{}{}, which failed with {}.{}{}{}", actor(finding, Role::Call),
                     function_of(finding, Role::Call), kernel_of(gpu), on_device(finding),
                     describe_status(finding.facts.status, gpu.status_name), shortage(finding),
                     architectures(gpu),
                     finding.facts.detail == Detail::KernelFault
                         ? " Kernels run asynchronously, so an earlier kernel may be to blame, not this call."
                         : "");
}

std::string gpu_crash_context(const Finding& finding) {
  if (!finding.gpu) return "";
  const GpuContext& gpu = *finding.gpu;
  std::string text;
  if (gpu.calls && gpu.calls->last_failed) {
    const GpuCall& failed = *gpu.calls->last_failed;
    text = fmt::format(" Before that, {}{} had failed with {}.", failed.function,
                       gpu.calls->in_call ? "" : kernel_of(gpu),
                       describe_status(failed.status, failed.status_name));
  }
  if (!gpu.kernel.empty() && (text.empty() || gpu.calls->in_call))
    text += fmt::format(" The kernel was {}.", shortened(gpu.kernel, kKernelNameLimit));
  return text + architectures(gpu);
}

std::string gpu_cause(const Finding& finding) {
  if (!finding.gpu) return "";
  const GpuContext& gpu = *finding.gpu;
  const Detail detail = finding.facts.detail;
  if (detail == Detail::KernelFault) {
    return fmt::format(
        "a kernel that touched memory outside its blocks. {} finds the kernel and its line, and {}=1 makes "
        "the launch itself fail.",
        gpu.api == Api::Hip ? "rocgdb" : "compute-sanitizer",
        gpu.api == Api::Hip ? "HIP_LAUNCH_BLOCKING" : "CUDA_LAUNCH_BLOCKING");
  }
  if (detail == Detail::OutOfMemory)
    return "blocks that are kept too long, a size that is wrong, or other processes on the same device.";
  if (gpu.fit == Fit::None || (detail == Detail::NoDeviceCode && gpu.fit == Fit::Unknown))
    return rebuild_advice(gpu);
  if (detail == Detail::NoDeviceCode) {
    return "a kernel from another file or library that was built for other GPUs, or a driver that is older "
           "than the compiler.";
  }
  if (finding.is(trace::Kind::Crash)) return gpu.calls ? crash_cause(gpu) : "";
  return "a wrong argument, or a missing driver or device. It is harmless if the program expects the error.";
}

}  // namespace whofreed::report
