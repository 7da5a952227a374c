#include "analyzer/timeline/trace_events.h"

#include <utility>

namespace whofreed::report {
namespace {

constexpr uint32_t kLargestRealId = uint32_t{1} << 22;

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
  out_ << (std::exchange(is_first_, false) ? "\n" : ",\n");
  out_ << fmt::format(R"({{"ph":"{}","pid":{},"tid":{},"name":{},{}"args":{}}})", phase, track.pid, track.tid,
                      one_line(name), fields, details.is_null() ? "{}" : one_line(details));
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

void TraceEvents::finish(const Json& about) { out_ << "\n],\"otherData\":" << one_line(about) << "}\n"; }

}  // namespace whofreed::report
