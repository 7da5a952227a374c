#include "analyzer/timeline/gpu_tracks.h"

#include <cmath>

#include "analyzer/findings/vocabulary.h"

namespace whofreed::report {
namespace {

struct GpuSlice {
  std::string_view category;
  std::string name;
  uint64_t time = 0;
  Json details;
};

// By thread, and by their starts.
using GpuSlices = std::map<uint32_t, std::map<uint64_t, GpuSlice>>;

void write_rates(ProcessTracks& tracks) {
  const LaunchRate rate =
      launch_rate_of({&tracks.process()}).coarsened(std::max<size_t>(tracks.share() / 8, 1));
  if (rate.intervals.empty()) return;
  for (size_t index = 0; index <= rate.intervals.size(); ++index) {
    const uint64_t start = std::min(index * rate.interval_time, rate.time);
    const uint64_t length = std::clamp<uint64_t>(rate.time - start, 1, rate.interval_time);
    const auto interval =
        index < rate.intervals.size() ? rate.intervals[index] : trace::GpuActivity::Interval{};
    const auto put = [&](std::string_view unit, uint64_t value) {
      tracks.events().counter(tracks.overview().pid, "GPU", unit, rate.started_at + start, value);
    };
    const double per_second = static_cast<double>(interval.launches) * 1e9 / static_cast<double>(length);
    put("launches per second", std::llround(std::min(per_second, 1e18)));
    // No share of the interval, since a call may have begun long before it.
    put("ns in the calls that ended", interval.time_in_calls);
  }
}

void add_pauses(const Process& process, Symbolizer& symbolizer, GpuSlices& slices) {
  if (!process.gpu.activity) return;
  for (const bool is_gap : {false, true}) {
    for (const auto& pause :
         is_gap ? process.gpu.activity->longest_gaps : process.gpu.activity->longest_waits) {
      if (pause.function == 0) continue;
      const std::string function = process.gpu.function_name(pause.function);
      slices[pause.thread.id][pause.started_at] = {
          is_gap ? "gpu-gap" : "gpu-wait",
          is_gap ? "gap before " + function : function,
          pause.time,
          {{"site", site_text(symbolizer.stack(process, pause.stack))}}};
    }
  }
}

void add_latest_calls(const Process& process, Symbolizer& symbolizer, GpuSlices& slices) {
  for (GpuCalls& calls : gpu_calls_of(process, symbolizer)) {
    for (const auto& call : {calls.in_call, calls.last_failed}) {
      if (call) calls.recent.push_back(*call);
    }
    for (const GpuCall& call : calls.recent) {
      slices[calls.thread.id].try_emplace(call.started_at,
                                          GpuSlice{"gpu-call",
                                                   call.function,
                                                   call.time.value_or(0),
                                                   {{"state", pick(call.state, {"ok", "failed", "running"})},
                                                    {"status", call.status},
                                                    {"site", site_text(*call.stack)}}});
    }
  }
}

}  // namespace

void write_gpu_tracks(ProcessTracks& tracks, Symbolizer& symbolizer) {
  const Process& process = tracks.process();
  if (!process.gpu.is_used()) return;
  write_rates(tracks);
  GpuSlices slices;
  add_pauses(process, symbolizer, slices);
  add_latest_calls(process, symbolizer, slices);
  size_t room = tracks.thread_limit();
  for (const auto& [thread, own] : slices) {
    if (room-- == 0) break;
    const Track track =
        tracks.events().add_track(tracks.overview().pid, "GPU calls of " + tracks.thread_label(thread));
    for (auto next = own.begin(); next != own.end();) {
      const auto& [start, slice] = *next++;
      tracks.events().slice(track, slice.category, slice.name, start,
                            std::min(start + slice.time, next != own.end() ? next->first : UINT64_MAX),
                            slice.details);
    }
  }
}

}  // namespace whofreed::report
