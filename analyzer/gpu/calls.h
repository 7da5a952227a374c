// The latest GPU calls of each thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/symbols/frame.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

class Symbolizer;

struct GpuCall {
  enum class State { Ok, Failed, Running };
  std::string function;
  State state = State::Ok;
  int status = 0;
  std::string status_name;
  uint64_t started_at = 0;
  std::optional<uint64_t> time;  // for a running call, up to now or the end of its process, if that is known
  const Stack* stack = nullptr;  // only its caller
};

struct GpuCalls {
  const Process* process = nullptr;
  trace::ThreadIdentity thread;
  uint64_t count = 0;
  std::vector<GpuCall> recent;  // oldest first
  std::optional<GpuCall> in_call;
  std::optional<GpuCall> last_failed;
};

std::vector<GpuCalls> gpu_calls_of(const Process& process, Symbolizer& symbolizer);

// The latest gpu-error of that function with that status, if it has a RawGpuFailure.
const RawFinding* gpu_error_of(const Process& process, std::string_view function, int status);

}  // namespace whofreed::report
