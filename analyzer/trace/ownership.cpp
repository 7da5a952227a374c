#include "analyzer/trace/ownership.h"

#include <algorithm>

namespace whofreed::report {
namespace {

uint64_t minus_or_zero(uint64_t a, uint64_t b) { return a - std::min(a, b); }

Ownership ownership_of(const trace::Thread& thread) {
  // The counters of a running process are not read at one instant, so the frees can be ahead.
  const uint64_t kept = minus_or_zero(thread.allocated_bytes, thread.own_freed_bytes);
  return {thread.allocations, thread.allocated_bytes, thread.own_frees + thread.other_frees,
          thread.freed_by_others, minus_or_zero(kept, thread.bytes_freed_by_others)};
}

}  // namespace

Ownership& Ownership::operator+=(const Ownership& other) {
  allocations += other.allocations;
  allocated_bytes += other.allocated_bytes;
  frees += other.frees;
  freed_by_others += other.freed_by_others;
  live_bytes += other.live_bytes;
  return *this;
}

std::vector<ThreadOwnership> ownership_by_thread(const Process& process) {
  std::vector<ThreadOwnership> rows;
  for (const trace::Thread& thread : process.threads) {
    const Ownership ownership = ownership_of(thread);
    const bool idle = (ownership.allocations | ownership.frees | ownership.freed_by_others) == 0;
    if (thread.identity.id != 0 || !idle) rows.push_back({thread.identity, ownership});
  }
  std::stable_sort(rows.begin(), rows.end(), [](const ThreadOwnership& a, const ThreadOwnership& b) {
    return std::pair(a.thread.id == 0, a.thread.id) < std::pair(b.thread.id == 0, b.thread.id);
  });
  return rows;
}

Ownership ownership_of(const Process& process) {
  Ownership total;
  for (const trace::Thread& thread : process.threads) total += ownership_of(thread);
  return total;
}

bool has_lower_bound_counters(const Process& process) {
  return process.header.buffered != 0 && process.record.end == trace::End::None;
}

std::string thread_name(const trace::ThreadIdentity& thread) {
  return {thread.name.begin(), std::find(thread.name.begin(), thread.name.end(), '\0')};
}

}  // namespace whofreed::report
