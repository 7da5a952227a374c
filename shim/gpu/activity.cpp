#include "shim/gpu/activity.h"

#include <algorithm>
#include <bit>

#include "shim/record/catalog.h"
#include "shim/record/trace_file.h"

namespace whofreed::gpu {
namespace {

using trace::GpuActivity;
using trace::GpuWork;
using Pauses = decltype(GpuActivity::longest_waits);

constexpr uint64_t kFirstInterval = uint64_t{1} << 20;
constexpr uint64_t kShortestPause = 10'000;
constexpr uint64_t kFlushInterval = 5 * kSecond;  // of a trace that is buffered

struct State {
  GpuActivity* record;
  std::atomic<uint64_t> wait_to_beat;
  std::atomic<uint64_t> gap_to_beat;
  std::atomic<uint64_t> flush_at;
};

constinit uint32_t current_trace = 1;
constinit State state{};
constinit std::array<std::atomic<uint32_t>, size_t{UINT16_MAX} + 1> trace_citing_module{};

// False if the trace has no room.
bool write_records(Tally& tally, ThreadActivity& own, ModuleId module) {
  if (state.record == nullptr) {
    const trace::Ref ref =
        append(GpuActivity{.started_at = own.clock.now(), .interval_time = kFirstInterval});
    if (ref == 0) return false;
    state.wait_to_beat = state.gap_to_beat = kShortestPause;
    state.record = &record_at<GpuActivity>(ref);
  }
  if (tally.trace != current_trace) {
    if ((tally.ref =
             append(trace::GpuFunction{.name = cite_name(tally.function.name), .work = tally.work})) == 0)
      return false;
    tally.trace = current_trace;
  }
  if (own.trace != current_trace) {
    const trace::Ref ref = append(trace::GpuThread{});
    if (ref == 0) return false;
    own.record = &record_at<trace::GpuThread>(ref);
    own.trace = current_trace;
  }
  if (own.thread != this_thread.id) {
    *own.record = {.record = own.record->record, .identity = identify_thread(this_thread.id)};
    own.thread = this_thread.id;
    own.idle_since = 0;
  }
  cite_module(module);
  trace_citing_module[module] = current_trace;
  return true;
}

[[gnu::noinline]] bool prepare(Tally& tally, Caller caller, ModuleId module) {
  if (Call(tally.function, caller).is_nested() || this_thread.has_ended) return false;
  bool is_ready = false;
  aside([&] { is_ready = write_records(tally, this_thread.workspace->gpu, module); });
  return is_ready;
}

[[gnu::noinline]] void keep_pause(Pauses& longest, std::atomic<uint64_t>& to_beat, const Tally& tally,
                                  Caller caller, uint64_t started_at, uint64_t time) {
  const Actor actor = Call(tally.function, caller).actor();
  aside([&] {
    const auto shortest = [&]() -> GpuActivity::Pause& {
      return *std::min_element(longest.begin(), longest.end(),
                               [](const auto& a, const auto& b) { return a.time < b.time; });
    };
    if (time > shortest().time)
      shortest() = {tally.ref, cite_stack(actor.site), started_at, time, identify_thread(actor.thread)};
    to_beat = std::max(shortest().time, kShortestPause);
  });
}

// Another thread's call meanwhile may be counted in the wrong interval, but is not lost.
[[gnu::noinline]] void widen_intervals(uint64_t elapsed) {
  const Lock lock;
  auto& intervals = state.record->intervals;
  for (const std::atomic_ref length(state.record->interval_time); elapsed / length >= intervals.size();
       length = 2 * length) {
    for (size_t index = 1; index < intervals.size(); ++index) {
      for (const auto field : {&GpuActivity::Interval::launches, &GpuActivity::Interval::time_in_calls})
        add_to(intervals[index / 2].*field, std::atomic_ref(intervals[index].*field).exchange(0));
    }
  }
}

GpuActivity::Interval& interval_at(uint64_t moment) {
  GpuActivity& record = *state.record;
  const uint64_t elapsed = moment - std::min(moment, record.started_at);
  const auto index = [&] {
    return elapsed >> std::countr_zero(std::atomic_ref(record.interval_time).load(std::memory_order_relaxed));
  };
  if (index() >= record.intervals.size()) [[unlikely]] {
    widen_intervals(elapsed);
  }
  return record.intervals[index()];
}

[[gnu::noinline]] void flush(uint64_t now) {
  state.flush_at = now + kFlushInterval;
  aside([] { flush_trace(Flush::Everything); });
}

}  // namespace

trace::GpuCall* begin_timing(Tally& tally, Caller caller, ModuleId module) {
  const Workspace* workspace = this_thread.workspace;
  if (workspace == nullptr || !fork_page.started.load(std::memory_order_relaxed) ||
      workspace->gpu.thread != this_thread.id ||
      tally.trace.load(std::memory_order_acquire) != current_trace ||
      trace_citing_module[module].load(std::memory_order_relaxed) != current_trace) [[unlikely]] {
    if (!prepare(tally, caller, module)) return nullptr;
  }
  ThreadActivity& own = this_thread.workspace->gpu;
  uint64_t now = own.clock.now();
  if (own.idle_since != 0 && now > own.idle_since + state.gap_to_beat.load(std::memory_order_relaxed))
      [[unlikely]] {
    keep_pause(state.record->longest_gaps, state.gap_to_beat, tally, caller, own.idle_since,
               now - own.idle_since);
    now = own.clock.now();
  }
  trace::GpuThread& thread = *own.record;
  trace::GpuCall& call = thread.recent[thread.calls % thread.recent.size()];
  call = {tally.ref, 0, trace::Frame::of(module, caller.pc() - 1), now, trace::GpuCall::kRunning};
  std::atomic_ref(thread.calls).store(thread.calls + 1, std::memory_order_release);
  return &call;
}

void end_timing(const Tally& tally, Caller caller, trace::GpuCall& call, int status) {
  ThreadActivity& own = this_thread.workspace->gpu;
  const uint64_t now = own.idle_since = std::max(own.clock.now(), call.started_at);
  const uint64_t time = now - call.started_at;
  call.status = status;
  call.time = time;
  auto& function = record_at<trace::GpuFunction>(tally.ref);
  add_to(function.calls, 1);
  add_to(function.total_time, time);
  raise_to(function.longest_time, time);
  GpuActivity::Interval& interval = interval_at(now);
  add_to(interval.time_in_calls, time);
  if (tally.work == GpuWork::Launch) add_to(interval.launches, 1);
  if (time > state.wait_to_beat.load(std::memory_order_relaxed) && tally.work >= GpuWork::Launch)
      [[unlikely]] {
    keep_pause(state.record->longest_waits, state.wait_to_beat, tally, caller, call.started_at, time);
    own.idle_since = own.clock.now();
  }
  if (now > state.flush_at.load(std::memory_order_relaxed)) [[unlikely]] {
    flush(now);
  }
}

void note_failure(const Tally& tally, const trace::GpuCall& call, const char* status_name) {
  add_to(record_at<trace::GpuFunction>(tally.ref).failures, 1);
  trace::GpuThread& thread = *this_thread.workspace->gpu.record;
  const bool is_named =
      thread.last_failed.status == call.status && thread.last_failed.function == call.function;
  thread.last_failed = call;
  if (!is_named)
    aside([&] { thread.last_failed_status_name = status_name != nullptr ? cite_name(status_name) : 0; });
}

void reset_activity() {
  ++current_trace;
  state.record = nullptr;
}

}  // namespace whofreed::gpu
