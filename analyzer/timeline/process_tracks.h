#pragma once

#include <map>

#include "analyzer/timeline/trace_events.h"

namespace whofreed::report {

// One process in a timeline, which may have about `share` items.
class ProcessTracks {
 public:
  ProcessTracks(TraceEvents& events, const Process& process, size_t share);

  [[nodiscard]] TraceEvents& events() const { return events_; }
  [[nodiscard]] const Process& process() const { return process_; }
  [[nodiscard]] size_t share() const { return share_; }
  // For its life, its findings and notices.
  [[nodiscard]] Track overview() const { return overview_; }

  [[nodiscard]] size_t thread_limit() const;
  // Made on first use. Threads past the limit share one.
  Track thread(uint32_t id);
  [[nodiscard]] std::string thread_label(uint32_t id) const;

 private:
  TraceEvents& events_;
  const Process& process_;
  size_t share_;
  Track overview_;
  std::map<uint32_t, trace::ThreadIdentity> identities_;
  std::map<uint32_t, Track> threads_;
};

// "parse at /src/parse.cpp:12"
std::string site_text(const Stack& stack);

}  // namespace whofreed::report
