#include "analyzer/findings/follow_ons.h"

#include "analyzer/findings/bug_key.h"

namespace whofreed::report {
namespace {

using trace::Detail;
using trace::Kind;
using trace::Role;

class Causes {
 public:
  void add(const Finding& finding) {
    if (finding.facts.severity != trace::Severity::Error) return;
    if (finding.is(Kind::Overflow) && finding.facts.detail == Detail::BufferWritten) {
      overrun_calls_.emplace(site(finding, Role::Alloc), site(finding, Role::Call));
      damage_.emplace(finding.process, Kind::Overflow, site(finding, Role::Alloc));
    } else if (finding.facts.detail == Detail::AccessWritten) {
      writing_lines_.emplace(site(finding, Role::Alloc), site(finding, Role::Call));
      damage_.emplace(finding.process, finding.facts.kind, site(finding, Role::Alloc));
    } else if (finding.is(Kind::FreeInFlight) || (finding.is(Kind::UseAfterFree) && !finding.is_read())) {
      damage_.emplace(finding.process, Kind::WriteAfterFree, site(finding, Role::Alloc));
    }
  }

  bool explain(const Finding& finding) {
    // `--object->count` reads before it writes.
    if (finding.facts.detail == Detail::AccessRead)
      return writing_lines_.contains({site(finding, Role::Alloc), site(finding, Role::Call)});
    if (!finding.is(Kind::Overflow) && !finding.is(Kind::WriteAfterFree)) return false;
    if (finding.lacks_writer())
      return damage_.contains({finding.process, finding.facts.kind, site(finding, Role::Alloc)});
    return finding.facts.detail == Detail::BufferPosted &&
           overrun_calls_.contains({site(finding, Role::Alloc), site(finding, Role::Call)});
  }

 private:
  std::string_view site(const Finding& finding, Role role) {
    const Event* event = finding.event(role);
    if (event == nullptr) return "";
    const auto [entry, is_new] = sites_.try_emplace(event->stack);
    if (is_new) entry->second = site_key(*event->stack);
    return entry->second;
  }

  std::map<const Stack*, std::string> sites_;
  std::set<std::pair<std::string_view, std::string_view>> overrun_calls_;
  std::set<std::pair<std::string_view, std::string_view>> writing_lines_;
  std::set<std::tuple<const Process*, Kind, std::string_view>> damage_;
};

}  // namespace

void drop_follow_ons(std::vector<Finding>& occurrences) {
  Causes causes;
  for (const Finding& finding : occurrences) causes.add(finding);
  std::erase_if(occurrences, [&](const Finding& finding) { return causes.explain(finding); });
}

}  // namespace whofreed::report
