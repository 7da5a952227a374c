#include <fmt/core.h>

#include "analyzer/findings/gpu_summary.h"
#include "analyzer/gpu/launch_stubs.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

using State = GpuCall::State;

constexpr size_t kRowsShown = 16;
constexpr size_t kFunctionsShown = 10;
constexpr size_t kPausesShown = 5;
constexpr size_t kGpuThreadsShown = 8;
constexpr uint64_t kPauseWorthShowing = 5'000'000;
constexpr uint64_t kLaunchesWorthAChart = 100;

// A call has only its caller's address. If that is in a launch stub, the kernel says more than the stub's
// line.
std::string describe_caller(const Page& page, const GpuCall& call) {
  const auto& frames = call.stack->frames;
  const std::string kernel = kernel_launched_from(*call.stack);
  if (kernel.empty() || frames.back()->origin == Origin::User)
    return describe_site(page.display(), *call.stack);
  return "the launch of " + clipped(kernel, kKernelNameLimit);
}

std::string amount(uint64_t bytes, uint64_t blocks) {
  return blocks == 0 ? "none" : bytes_in_blocks(bytes, blocks);
}

void write_memory(Page& page, const GpuUse& gpu) {
  if (gpu.memory.empty()) return;
  page.table("GPU memory", {{"peak", 14}, {"remaining", 28}, {"reclaimed by a reset", 28}});
  write_some(page, gpu.memory, kRowsShown + 1, [&](const MemoryUse& use) {
    const std::string place = use.device ? fmt::format("device {}", *use.device) : "pinned host memory";
    page.row(2, fmt::format("{} {}", use.runtime, place),
             {byte_size(use.peak_bytes), amount(use.live_bytes, use.live_blocks),
              amount(use.reclaimed_bytes, use.reclaimed_blocks)});
  });
  if (gpu.processes.size() > 1) {
    page.line(2, {{fmt::format("Over {}: the peak is the highest of any one, and the rest are sums.",
                               counted(gpu.processes.size(), "process")),
                   Style::Faint}});
  }
  const auto hides_leaks = [](const Process* process) {
    const auto& memory = process->gpu.memory;
    return process->record.leaks == 0 && !is_fault(process->ending) &&
           std::any_of(memory.begin(), memory.end(), [](const auto& use) {
             return use.record.live_blocks + use.record.reclaimed_blocks > 0;
           });
  };
  if (std::any_of(gpu.processes.begin(), gpu.processes.end(), hides_leaks))
    page.line(2, {{"Run with --leaks to see the lines that allocated the blocks that are never freed."}});
}

void write_functions(Page& page, const GpuUse& gpu) {
  if (gpu.functions.empty()) return;
  page.table("GPU calls", {{"calls", 14}, {"failed", 14}, {"host time", 14}, {"longest", 14}});
  write_some(page, gpu.functions, page.room_for(kFunctionsShown), [&](const FunctionTime& function) {
    if (function.calls == 0) return;  // its first call has not returned
    page.row(2, function.name,
             {with_commas(function.calls), with_commas(function.failures), duration(function.total_time),
              duration(function.longest_time)});
  });
}

void write_launch_rate(Page& page, const GpuUse& gpu) {
  const LaunchRate rate = gpu.launch_rate.coarsened(kRowsShown);
  uint64_t launches = 0;
  std::vector<double> per_second;
  for (const auto& interval : rate.intervals) {
    const uint64_t time = std::min(rate.interval_time, rate.time - per_second.size() * rate.interval_time);
    launches += interval.launches;
    per_second.push_back(static_cast<double>(interval.launches) * 1e9 / static_cast<double>(time));
  }
  if (launches < kLaunchesWorthAChart || per_second.size() < 2) return;
  const double highest = *std::max_element(per_second.begin(), per_second.end());
  write_title(page, "Launch rate",
              fmt::format(" (from the first GPU call; each row is {})", duration(rate.interval_time)));
  for (size_t i = 0; i < per_second.size(); ++i) {
    page.bar(i == 0 ? "0" : duration(i * rate.interval_time), per_second[i] / highest,
             with_commas(static_cast<uint64_t>(std::min(per_second[i], 1e18))) + "/s",
             duration(rate.intervals[i].time_in_calls) + " in calls");
  }
}

std::string who(const trace::ThreadIdentity& thread, const Process& process, const GpuUse& gpu) {
  std::string text = fmt::format("thread {}", thread.id);
  if (process.has_rank()) return text + rank_suffix(process);
  return gpu.processes.size() > 1 ? fmt::format("{}, pid {}", text, process.pid) : text;
}

void write_pauses(Page& page, const GpuUse& gpu, const std::vector<Pause>& pauses, std::string_view title,
                  std::string_view relation) {
  for (size_t i = 0; i < std::min(pauses.size(), kPausesShown) && pauses[i].record.time >= kPauseWorthShowing;
       ++i) {
    if (i == 0) write_title(page, title);
    const Pause& pause = pauses[i];
    const uint64_t since =
        pause.record.started_at - std::min(pause.record.started_at, gpu.launch_rate.started_at);
    page.line(
        2, {{fmt::format("{:>12}  ", duration(pause.record.time)), Style::Strong},
            {fmt::format("{} {}, {}", relation, pause.function, describe_site(page.display(), *pause.stack))},
            {fmt::format("  ({}; {} into the run)", who(pause.record.thread, *pause.process, gpu),
                         duration(since)),
             Style::Faint}});
  }
}

// Those that have waited longest come first.
void write_threads_in_calls(Page& page, const GpuUse& gpu) {
  std::vector<const GpuCalls*> threads;
  for (const Process* process : gpu.processes) {
    for (const GpuCalls& calls : gpu.threads.at(process)) {
      const bool is_open =
          process->ending.how == Ending::How::Running || (calls.in_call && !is_fault(process->ending));
      if (is_open && !calls.recent.empty()) threads.push_back(&calls);
    }
  }
  if (threads.empty()) return;
  std::stable_sort(threads.begin(), threads.end(), [](const GpuCalls* a, const GpuCalls* b) {
    return std::pair(!a->in_call, a->recent.back().started_at) <
           std::pair(!b->in_call, b->recent.back().started_at);
  });
  write_title(page, "Threads and their GPU calls");
  write_some(page, threads, kGpuThreadsShown, [&](const GpuCalls* thread) {
    const GpuCalls& calls = *thread;
    const GpuCall& call = calls.recent.back();
    const bool runs = calls.process->ending.how == Ending::How::Running;
    const std::string_view in = runs ? "is in" : "was last seen in";
    const std::string state = calls.in_call ? fmt::format("{} {}{}", in, call.function,
                                                          call.time ? " for " + duration(*call.time) : "")
                                            : "is in no call; its last was " + call.function;
    page.paragraph(2, fmt::format("{} {}, called in {}.", capitalized(who(calls.thread, *calls.process, gpu)),
                                  state, describe_caller(page, call)));
  });
}

void write_call(Page& page, const GpuCall& call) {
  std::string outcome =
      call.status == 0 ? "succeeded" : "returned " + describe_status(call.status, call.status_name);
  if (call.state == State::Failed) outcome = "failed with " + describe_status(call.status, call.status_name);
  if (call.state == State::Running) outcome = "never returned";
  page.line(4, {{call.function, call.state == State::Ok ? Style::Plain : Style::Strong},
                {" " + outcome, call.state == State::Ok ? Style::Plain : Style::Error},
                {"  " + describe_caller(page, call), Style::Faint}});
}

void write_calls(Page& page, const GpuCalls& calls) {
  page.gap();
  page.line(
      2,
      {{"The latest GPU calls", Style::Strong},
       {fmt::format(" of thread {} ({} in all), oldest first:", calls.thread.id, with_commas(calls.count))}});
  if (calls.last_failed &&
      (calls.recent.empty() || calls.last_failed->started_at < calls.recent.front().started_at)) {
    write_call(page, *calls.last_failed);
    page.line(4, {{"...", Style::Faint}});
  }
  for (const GpuCall& call : calls.recent) write_call(page, call);
}

}  // namespace

void write_gpu_context(Page& page, const GpuContext& gpu) {
  if (gpu.calls) write_calls(page, *gpu.calls);
  if (gpu.holders.empty()) return;
  page.gap();
  page.line(2, {{"The largest holders", Style::Strong}, {" at that moment:"}});
  for (const Holder& holder : gpu.holders) {
    page.line(4, {{amount(holder.bytes, holder.blocks), Style::Strong},
                  {fmt::format(" from {} in {}", holder.event.function,
                               describe_site(page.display(), *holder.event.stack))}});
  }
}

void write_gpu(Page& page, const Report& report) {
  const GpuUse& gpu = report.gpu();
  write_memory(page, gpu);
  write_functions(page, gpu);
  write_launch_rate(page, gpu);
  write_pauses(page, gpu, gpu.longest_waits, "Longest waits in a GPU call", "in");
  write_pauses(page, gpu, gpu.longest_gaps, "Longest gaps between GPU calls", "before");
  write_threads_in_calls(page, gpu);
}

}  // namespace whofreed::report
