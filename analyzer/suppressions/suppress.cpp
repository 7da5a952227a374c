#include "analyzer/suppressions/suppress.h"

#include "analyzer/findings/bug_key.h"
#include "analyzer/prose.h"
#include "analyzer/suppressions/context.h"
#include "common/pools/text.h"

namespace whofreed::report {
namespace {

using pools::matches_glob;
using trace::Kind;
using trace::Role;
using By = Suppression::Location::By;

bool matches_any(std::string_view glob, const std::vector<std::string>& names) {
  return std::any_of(names.begin(), names.end(), [&](auto& name) { return matches_glob(glob, name); });
}

bool matches(const Suppression::Location& location, const Caller& caller) {
  const std::string& glob = location.glob;
  const Frame* frame = caller.frame;
  if (location.by == By::Object)
    return matches_any(glob, caller.objects) || (frame == nullptr && contains(glob, "vgpreload"));
  if (location.by == By::Source) {
    if (frame == nullptr) return matches_glob(glob, "vg_replace_malloc.c");
    return (location.line == 0 || location.line == frame->line) &&
           (matches_glob(glob, frame->file.empty() ? "???" : base_name(frame->file)) ||
            (contains(glob, "/") && matches_glob(glob, frame->file)));
  }
  if (matches_any(glob, caller.functions)) return true;
  // No symbol has these, so the source name must be meant.
  return frame != nullptr && (contains(glob, "::") || contains(glob, "(")) &&
         (matches_glob(glob, frame->function) || matches_glob(glob, frame->bare_function));
}

// How many callers some locations can account for, in rising order.
using Lengths = std::vector<size_t>;

Lengths extended(const Lengths& lengths, const Suppression::Location& location,
                 const std::vector<Caller>& callers) {
  Lengths next;
  if (location.by == By::AnyFrames) {
    for (size_t length = lengths.front(); length <= callers.size(); ++length) next.push_back(length);
    return next;
  }
  size_t untried = 0;
  for (const size_t length : lengths) {
    for (size_t i = std::max(length, untried); i < callers.size(); ++i) {
      untried = i + 1;
      if (matches(location, callers[i])) next.push_back(i + 1);
      if (!callers[i].is_optional) break;
    }
  }
  return next;
}

// Whether the locations describe the innermost callers.
bool matches(const std::vector<Suppression::Location>& locations, const std::vector<Caller>& callers) {
  Lengths lengths{0};
  for (const Suppression::Location& location : locations) {
    lengths = extended(lengths, location, callers);
    if (lengths.empty()) return false;
  }
  return true;
}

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
  explicit Matcher(const std::vector<Suppression>& entries) : entries_(entries) {}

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
    std::optional<std::vector<Caller>> callers;
    const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Suppression& entry) {
      if (!concerns(entry, finding, event.role)) return false;
      if (!callers) callers = contexts_.of(event);
      return matches(entry.locations, *callers);
    });
    return known->second = static_cast<size_t>(found - entries_.begin());
  }

  const std::vector<Suppression>& entries_;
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
  std::set<std::pair<size_t, std::string>> counted_bugs;
  std::erase_if(occurrences, [&](const Finding& occurrence) {
    const size_t index = matcher.first_match(occurrence);
    if (index == entries.size()) return false;
    if (counted_bugs.emplace(index, bug_key(occurrence)).second) ++uses[index].findings;
    uses[index].count += occurrence.count;
    uses[index].leaked_bytes += occurrence.leaked_bytes;
    return true;
  });
  return uses;
}

}  // namespace whofreed::report
