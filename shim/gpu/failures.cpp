#include "shim/gpu/failures.h"

#include "shim/gpu/statuses.h"
#include "shim/gpu/usage.h"
#include "shim/record/catalog.h"
#include "shim/record/evidence.h"

namespace whofreed::gpu {
namespace {

constinit std::atomic<SiteId> first_after_fault;

trace::Detail detail_of(int status) {
  if (status == kOutOfMemory) return trace::Detail::OutOfMemory;
  if (is_among(status, kNoDeviceCode)) return trace::Detail::NoDeviceCode;
  return is_among(status, kKernelFaults) ? trace::Detail::KernelFault : trace::Detail::None;
}

Evidence evidence_of(const Failure& failure) {
  Evidence evidence(trace::Kind::GpuError, *failure.allocator, 0);
  trace::Finding& finding = evidence.finding;
  finding.detail = detail_of(failure.status);
  const bool is_answer =
      failure.is_probe ? finding.detail != trace::Detail::KernelFault : is_among(failure.status, kAnswers);
  finding.severity = is_answer ? trace::Severity::Note : trace::Severity::Warning;
  finding.status = failure.status;
  finding.device = failure.device + 1;
  finding.given = failure.wanted_bytes;
  return evidence;
}

// Every call after a kernel's fault fails with it.
bool counted_with_first_after_fault(const Call& call, const Failure& failure) {
  SiteId first = 0;
  if (!is_among(failure.status, kKernelFaults) ||
      first_after_fault.compare_exchange_strong(first, call.actor().site))
    return false;
  Evidence evidence = evidence_of(failure);
  evidence.add_cause(trace::Role::Call, {first});
  return evidence.counted_as_repeat();
}

}  // namespace

void report_failure(const Call& call, const Failure& failure) {
  if (!call.can_report() || counted_with_first_after_fault(call, failure)) return;
  Evidence evidence = evidence_of(failure);
  const Registers registers = Registers::of(call.caller());
  evidence.add_culprit(trace::Role::Call, &call.function(), call.actor(), registers);
  if (evidence.counted_as_repeat()) return;
  aside([&] {
    trace::Finding& finding = evidence.finding;
    if (failure.status_name != nullptr) finding.status_name = cite_name(failure.status_name);
    finding.device_architecture = write_text(failure.architecture);
    if (failure.is_about_kernel) describe_kernel(failure.kernel, finding);
    if (finding.detail == trace::Detail::OutOfMemory)
      finding.holders = write_holders(*failure.allocator, failure.device);
  });
  evidence.record();
}

void forget_fault() { first_after_fault = 0; }

}  // namespace whofreed::gpu
