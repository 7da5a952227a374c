#include "analyzer/findings/group.h"

#include <unordered_map>

#include "analyzer/findings/bug_key.h"
#include "analyzer/findings/sort.h"

namespace whofreed::report {
namespace {

std::set<uint32_t> thread_numbers(const Finding& finding) {
  std::set<uint32_t> numbers;
  for (const Event& event : finding.events) numbers.insert(event.thread.id);
  return numbers;
}

// Whether it tells what the bug's first occurrence does not: whose pointer it was, or which reset came.
bool says_more(const Finding& occurrence, const Finding& bug) {
  return (!occurrence.owner_ranks.empty() && bug.owner_ranks.empty()) ||
         (occurrence.reclaimed > 0 && bug.reclaimed == 0);
}

void merge(Finding& bug, const Finding& occurrence) {
  if (says_more(occurrence, bug)) {
    bug.facts = occurrence.facts;
    bug.process = occurrence.process;
    bug.raw = occurrence.raw;
    bug.events = occurrence.events;
    bug.owner_ranks = occurrence.owner_ranks;
  }
  bug.count += occurrence.count;
  bug.processes.insert(occurrence.processes.begin(), occurrence.processes.end());
  bug.leaked_bytes += occurrence.leaked_bytes;
  bug.reclaimed += occurrence.reclaimed;
  bug.devices.insert(occurrence.devices.begin(), occurrence.devices.end());
  for (const auto& [process, handoff] : occurrence.latest) {
    if (handoff.order > bug.latest[process].order) bug.latest[process] = handoff;
  }
  bug.other_threads |= occurrence.other_threads || (bug.process == occurrence.process &&
                                                    thread_numbers(bug) != thread_numbers(occurrence));
}

void add_threads(Finding& bug, const Finding& occurrence) {
  const auto label = [](const Event& event) { return ThreadLabel{event.thread.id, event.thread.name}; };
  for (const Event& event : occurrence.events) {
    if (event.thread.id != 0) bug.threads.insert(label(event));
  }
  const Event* alloc = occurrence.event(trace::Role::Alloc);
  const Event* free = occurrence.last_free();
  if (alloc == nullptr || free == nullptr) return;
  // Of a record that several pairs share, only the first occurrence is known to be that of its events.
  const uint64_t known = occurrence.other_threads ? 1 : occurrence.count;
  bug.thread_pairs[{label(*alloc), label(*free)}] += known;
  if (known < occurrence.count) bug.thread_pairs[{}] += occurrence.count - known;
}

}  // namespace

std::vector<const Finding*> number_bugs(std::vector<Finding>& occurrences) {
  sort_by(occurrences, [](const Finding& occurrence) { return occurrence.facts.time; });
  std::vector<const Finding*> firsts;
  std::unordered_map<std::string, size_t> numbers;
  for (Finding& occurrence : occurrences) {
    const auto [entry, is_new] = numbers.try_emplace(bug_key(occurrence), firsts.size());
    if (is_new) firsts.push_back(&occurrence);
    occurrence.bug = entry->second;
  }
  return firsts;
}

// The bugs gather at the front of the occurrences, so that nothing is copied.
std::vector<Finding> group_findings(std::vector<Finding> occurrences) {
  std::unordered_map<size_t, size_t> places;
  // Every occurrence with one allocation stack repeats that stack's owner_frees.
  std::set<std::tuple<size_t, const Process*, const Stack*>> counted_stacks;
  for (Finding& next : occurrences) {
    const auto [place, is_new] = places.try_emplace(next.bug, places.size());
    Finding& bug = occurrences[place->second];
    if (!is_new) {
      merge(bug, next);
    } else if (&bug != &next) {
      std::swap(bug, next);
    }
    const Finding& occurrence = is_new ? bug : next;
    add_threads(bug, occurrence);
    if (const Event* culprit = occurrence.culprit()) bug.culprits.try_emplace(culprit->stack, *culprit);
    const Event* alloc = occurrence.event(trace::Role::Alloc);
    if (alloc != nullptr && occurrence.facts.owner_frees != 0 &&
        counted_stacks.emplace(bug.bug, occurrence.process, alloc->stack).second) {
      bug.owner_frees += occurrence.facts.owner_frees;
    }
  }
  occurrences.resize(places.size());
  return occurrences;
}

}  // namespace whofreed::report
