#include "analyzer/suppressions/suppress.h"

#include "analyzer/suppressions/entry_tree.h"

namespace whofreed::report {
namespace {

using trace::Kind;
using trace::Role;

// Whether the entry is held against the finding's stack of this role.
bool concerns(const Suppression& entry, const Finding& finding, Role role) {
  if (finding.is(Kind::Leak) && !(finding.is_indirect_leak() ? entry.matches_indirect : entry.matches_direct))
    return false;
  switch (entry.type) {
    case Suppression::Type::Free:
      return role == Role::BadFree && !finding.is(Kind::FreeInFlight);
    case Suppression::Type::Leak:
      return role == Role::Alloc && finding.is(Kind::Leak);
    case Suppression::Type::Addr:
      return role == Role::Call && (finding.is_access() || finding.has_buffer());
    case Suppression::Type::Own:
      return role <= Role::Call && finding.is(entry.kind);
  }
  return false;
}

class Matcher {
 public:
  explicit Matcher(const std::vector<Suppression>& entries) : entries_(entries), tree_(entries) {}

  // The index of the first entry that matches, or the number of entries.
  size_t first_match(const Finding& finding) {
    size_t first = entries_.size();
    for (const Event& event : finding.events) first = std::min(first, first_match(finding, event));
    return first;
  }

 private:
  size_t first_match(const Finding& finding, const Event& event) {
    const auto [known, is_new] = answers_.try_emplace(
        {event.stack, event.role, finding.facts.kind, finding.facts.detail, event.function});
    if (!is_new) return known->second;
    size_t first = entries_.size();
    for (const size_t index : tree_.matching(contexts_.of(event))) {
      if (index < first && concerns(entries_[index], finding, event.role)) first = index;
    }
    return known->second = first;
  }

  const std::vector<Suppression>& entries_;
  EntryTree tree_;
  Contexts contexts_;
  // The ranks of a job have the same stacks.
  std::map<std::tuple<const Stack*, Role, Kind, trace::Detail, std::string>, size_t> answers_;
};

}  // namespace

std::vector<SuppressionUse> suppress(std::vector<Finding>& occurrences,
                                     const std::vector<Suppression>& entries) {
  std::vector<SuppressionUse> uses;
  if (entries.empty()) return uses;
  uses.reserve(entries.size());
  for (const Suppression& entry : entries) uses.push_back({entry});
  Matcher matcher(entries);
  std::set<std::pair<size_t, size_t>> counted_bugs;
  std::erase_if(occurrences, [&](const Finding& occurrence) {
    const size_t index = matcher.first_match(occurrence);
    if (index == entries.size()) return false;
    if (counted_bugs.emplace(index, occurrence.bug).second) ++uses[index].findings;
    uses[index].count += occurrence.count;
    uses[index].leaked_bytes += occurrence.leaked_bytes;
    return true;
  });
  return uses;
}

}  // namespace whofreed::report
