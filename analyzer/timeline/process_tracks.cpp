#include "analyzer/timeline/process_tracks.h"

#include "analyzer/render/text/stack.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

constexpr size_t kMostThreads = 1024;
constexpr size_t kItemsForThread = 8;

std::string process_label(const Process& process) {
  const std::string rank = process.has_rank() ? fmt::format("rank {}: ", process.rank()) : "";
  return fmt::format("{}{} on {}", rank, describe(process), process.host);
}

}  // namespace

ProcessTracks::ProcessTracks(TraceEvents& events, const Process& process, size_t share)
    : events_(events),
      process_(process),
      share_(share),
      overview_(events.add_track(events.add_process(process_label(process), process.pid, process.rank()),
                                 "process and findings")) {
  for (const trace::Thread& thread : process.threads)
    identities_.emplace(thread.identity.id, thread.identity);
}

size_t ProcessTracks::thread_limit() const {
  return std::clamp<size_t>(share_ / kItemsForThread, 1, kMostThreads);
}

std::string ProcessTracks::thread_label(uint32_t id) const {
  if (id == 0) return "other threads";
  const auto known = identities_.find(id);
  const std::string name = known != identities_.end() ? thread_name(known->second) : "";
  return name.empty() ? fmt::format("thread {}", id) : fmt::format("thread {} \"{}\"", id, name);
}

Track ProcessTracks::thread(uint32_t id) {
  if (threads_.size() >= thread_limit() && !threads_.contains(id)) id = 0;
  const auto [entry, is_new] = threads_.try_emplace(id);
  if (is_new) {
    const auto known = identities_.find(id);
    entry->second = events_.add_track(overview_.pid, thread_label(id),
                                      known != identities_.end() ? known->second.tid : 0);
  }
  return entry->second;
}

std::string site_text(const Stack& stack) { return describe_site(Display{}, stack); }

}  // namespace whofreed::report
