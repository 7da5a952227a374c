// Chrome's JSON trace event format, which Perfetto opens. Times are nanoseconds since the epoch.
#pragma once

#include <set>
#include <string>

#include "analyzer/render/json/parts.h"

namespace whofreed::report {

struct Track {
  uint32_t pid = 0;
  uint32_t tid = 0;
};

class TraceEvents {
 public:
  TraceEvents(Output& out, uint64_t origin) : out_(out), origin_(origin) {
    out_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
  }

  // Perfetto tells tracks apart by number alone, so one that is taken, as on another host, is replaced.
  uint32_t add_process(const std::string& name, uint32_t pid, int64_t order);
  Track add_track(uint32_t pid, const std::string& name, uint32_t tid = 0);

  void instant(Track track, std::string_view category, std::string_view name, uint64_t time,
               const Json& details);
  // Slices of one track must not overlap in part.
  void slice(Track track, std::string_view category, std::string_view name, uint64_t from, uint64_t to,
             const Json& details);
  void counter(uint32_t pid, std::string_view name, std::string_view unit, uint64_t time, uint64_t value);

  void finish(const Json& about);

 private:
  uint32_t unique(std::set<uint32_t>& taken, uint32_t wanted);
  [[nodiscard]] uint64_t since_origin(uint64_t time) const { return std::max(time, origin_) - origin_; }
  void put(char phase, Track track, std::string_view name, const std::string& fields, const Json& details);

  Output& out_;
  uint64_t origin_;
  bool is_first_ = true;
  std::set<uint32_t> pids_;
  std::set<uint32_t> tids_;
  uint32_t last_spare_ = uint32_t{1} << 23;  // above every real one
};

}  // namespace whofreed::report
