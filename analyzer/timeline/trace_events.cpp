#include "analyzer/timeline/trace_events.h"

#include <utility>

#include "analyzer/output.h"

namespace whofreed::report {
namespace {

constexpr size_t kPendingLimit = size_t{1} << 20;
constexpr uint32_t kLargestRealId = uint32_t{1} << 22;

std::string dumped(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

// A double would round it.
std::string microseconds(uint64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

}  // namespace

uint32_t TraceEvents::unique(std::set<uint32_t>& taken, uint32_t wanted) {
  return wanted != 0 && wanted <= kLargestRealId && taken.insert(wanted).second ? wanted : ++last_spare_;
}

void TraceEvents::put(char phase, Track track, std::string_view name, const std::string& fields,
                      const Json& details) {
  pending_ += std::exchange(is_first_, false) ? "\n" : ",\n";
  pending_ += fmt::format(R"({{"ph":"{}","pid":{},"tid":{},"name":{},{}"args":{}}})", phase, track.pid,
                          track.tid, dumped(name), fields, details.is_null() ? "{}" : dumped(details));
  if (pending_.size() >= kPendingLimit) write_out(out_, std::exchange(pending_, {}), "the timeline");
}

uint32_t TraceEvents::add_process(const std::string& name, uint32_t pid, int64_t order) {
  pid = unique(pids_, tids_.contains(pid) ? 0 : pid);
  put('M', {pid, pid}, "process_name", "", {{"name", name}});
  put('M', {pid, pid}, "process_sort_index", "", {{"sort_index", order}});
  return pid;
}

Track TraceEvents::add_track(uint32_t pid, const std::string& name, uint32_t tid) {
  const Track track{pid, unique(tids_, tid != pid && pids_.contains(tid) ? 0 : tid)};
  put('M', track, "thread_name", "", {{"name", name}});
  return track;
}

void TraceEvents::instant(Track track, std::string_view category, std::string_view name, uint64_t time,
                          const Json& details) {
  put('i', track, name,
      fmt::format(R"("cat":"{}","s":"t","ts":{},)", category, microseconds(since_origin(time))), details);
}

void TraceEvents::slice(Track track, std::string_view category, std::string_view name, uint64_t from,
                        uint64_t to, const Json& details) {
  const uint64_t start = since_origin(from);
  put('X', track, name,
      fmt::format(R"("cat":"{}","ts":{},"dur":{},)", category, microseconds(start),
                  microseconds(std::max(since_origin(to), start) - start)),
      details);
}

void TraceEvents::counter(uint32_t pid, std::string_view name, std::string_view unit, uint64_t time,
                          uint64_t value) {
  put('C', {pid, pid}, name, fmt::format(R"("ts":{},)", microseconds(since_origin(time))), {{unit, value}});
}

void TraceEvents::finish(const Json& about) {
  write_out(out_, pending_ + "\n],\"otherData\":" + dumped(about) + "}\n", "the timeline");
}

}  // namespace whofreed::report
