#include "analyzer/findings/group.h"

#include <unordered_map>

#include "analyzer/findings/bug_key.h"

namespace whofreed::report {
namespace {

std::set<uint32_t> thread_numbers(const Finding& finding) {
  std::set<uint32_t> numbers;
  for (const Event& event : finding.events) numbers.insert(event.thread.id);
  return numbers;
}

void merge(Finding& bug, const Finding& occurrence) {
  bug.count += occurrence.count;
  bug.processes.insert(occurrence.process);
  for (const auto& [process, handoff] : occurrence.latest) {
    if (handoff.order > bug.latest[process].order) bug.latest[process] = handoff;
  }
  bug.other_threads |= occurrence.other_threads || (bug.process == occurrence.process &&
                                                    thread_numbers(bug) != thread_numbers(occurrence));
}

}  // namespace

std::vector<Finding> group_findings(std::vector<Finding> occurrences) {
  std::stable_sort(occurrences.begin(), occurrences.end(),
                   [](const Finding& a, const Finding& b) { return a.facts.time < b.facts.time; });
  std::vector<Finding> bugs;
  std::unordered_map<std::string, size_t> index;
  // Every occurrence with one allocation stack repeats that stack's owner_frees.
  std::set<std::pair<size_t, const Stack*>> counted_stacks;
  for (const Finding& occurrence : occurrences) {
    const auto [entry, is_new] = index.try_emplace(bug_key(occurrence), bugs.size());
    if (is_new) {
      bugs.push_back(occurrence);
    } else {
      merge(bugs[entry->second], occurrence);
    }
    const Event* alloc = occurrence.event(trace::Role::Alloc);
    if (alloc != nullptr && counted_stacks.emplace(entry->second, alloc->stack).second) {
      bugs[entry->second].owner_frees += occurrence.facts.owner_frees;
    }
  }
  return bugs;
}

}  // namespace whofreed::report
