#include "analyzer/findings/rank.h"

#include <map>
#include <tuple>

#include "analyzer/findings/bug_key.h"
#include "analyzer/findings/sort.h"

namespace whofreed::report {
namespace {

using trace::Kind;
using Iterator = std::vector<Finding>::iterator;

constexpr size_t kMaxLeads = 5;
// Or the report would grow with the product of a site's errors and its hand-offs.
constexpr size_t kMaxTiedErrors = 100;

std::string allocation_site(const Finding& finding) {
  const Event* alloc = finding.event(trace::Role::Alloc);
  return alloc != nullptr ? site_key(*alloc->stack) : "";
}

bool is_in_same_pool(const Finding& finding, const Finding& crash) {
  return crash.is_failed_pool_call() && finding.allocator == crash.allocator &&
         finding.processes.contains(crash.process);
}

bool is_damage(const Finding& finding) {
  if (finding.facts.detail == trace::Detail::AccessRead) return false;
  return finding.is(Kind::Overflow) || finding.is(Kind::WriteAfterFree) || finding.is(Kind::UseAfterFree) ||
         finding.is(Kind::FreeInFlight);
}

void link_crashes(std::vector<Finding>& findings) {
  std::map<const Process*, std::vector<size_t>> omens;
  for (size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = findings[i];
    if (!is_damage(finding) && !finding.is(Kind::GpuError) && !finding.is(Kind::UnevenSize)) continue;
    for (const Process* process : finding.processes) omens[process].push_back(i);
  }
  for (Finding& crash : findings) {
    if (!crash.is(Kind::Crash)) continue;
    std::set<size_t> causes;
    for (const Process* process : crash.processes)
      causes.insert(omens[process].begin(), omens[process].end());
    crash.follows_damage =
        std::any_of(causes.begin(), causes.end(), [&](size_t i) { return is_damage(findings[i]); });
    for (size_t i = 0; i < findings.size() && crash.is_failed_pool_call(); ++i) {
      if (findings[i].event(trace::Role::BadFree) != nullptr && is_in_same_pool(findings[i], crash))
        causes.insert(i);
    }
    crash.related.assign(causes.begin(), causes.end());
  }
}

// In these, the hand-offs are the findings from `first` on.

// Ties a failed pool call to the latest cross-thread frees of its pool.
void find_leads(std::vector<Finding>& findings, Iterator first, size_t index) {
  const Finding& crash = findings[index];
  std::multimap<uint64_t, Finding*, std::greater<>> latest_first;
  for (auto handoff = first; handoff != findings.end(); ++handoff) {
    if (is_in_same_pool(*handoff, crash) && handoff->latest.contains(crash.process)) {
      latest_first.emplace(handoff->latest.at(crash.process).order, &*handoff);
    }
  }
  size_t place = 0;
  for (const auto& [order, handoff] : latest_first) {
    if (place == kMaxLeads) break;
    if (!handoff->lead) handoff->lead = {place, handoff->latest.at(crash.process), crash.facts.block};
    if (std::count(handoff->related.begin(), handoff->related.end(), index) == 0)
      handoff->related.push_back(index);
    handoff->standing = Standing::Tied;
    ++place;
  }
}

void link_leads(std::vector<Finding>& findings, Iterator first) {
  for (auto handoff = first; handoff != findings.end(); ++handoff) {
    for (const size_t index : handoff->related) {
      if (handoff->lead && findings[index].is_failed_call()) {
        findings[index].related.push_back(static_cast<size_t>(handoff - findings.begin()));
      }
    }
  }
}

void rank_handoffs(std::vector<Finding>& findings, Iterator first) {
  if (first == findings.end()) return;
  std::map<std::string, std::vector<size_t>> errors_by_site;
  for (auto bug = findings.begin(); bug != first && bug->facts.severity == trace::Severity::Error; ++bug) {
    if (bug->is_failed_call()) continue;
    errors_by_site[allocation_site(*bug)].push_back(static_cast<size_t>(bug - findings.begin()));
  }
  errors_by_site.erase("");
  // A site that hands its blocks to many others is steady, however few each of them takes.
  std::map<std::string, uint64_t> handed_off;
  for (auto handoff = first; handoff != findings.end(); ++handoff) {
    handed_off[allocation_site(*handoff)] += handoff->count;
  }
  for (auto handoff = first; handoff != findings.end(); ++handoff) {
    const std::string site = allocation_site(*handoff);
    const std::vector<size_t>& errors = errors_by_site[site];
    std::copy_n(errors.begin(), std::min(errors.size(), kMaxTiedErrors),
                std::back_inserter(handoff->related));
    handoff->unlisted_errors = errors.size() - handoff->related.size();
    if (handoff->owner_frees > handed_off[site]) handoff->standing = Standing::Unusual;
    if (!handoff->related.empty()) handoff->standing = Standing::Tied;
  }
  for (size_t i = 0; i < static_cast<size_t>(first - findings.begin()); ++i) {
    if (findings[i].is_failed_pool_call()) find_leads(findings, first, i);
  }
  const auto order = [](const Finding& handoff) {
    const auto count = static_cast<double>(handoff.count);
    const double rarity = static_cast<double>(handoff.owner_frees) / count;
    return std::tuple(handoff.lead ? handoff.lead->place : kMaxLeads, handoff.standing, !handoff.is_in_pool(),
                      handoff.standing == Standing::Unusual ? -rarity : -count);
  };
  sort_by({first, findings.end()}, order);
  link_leads(findings, first);
}

}  // namespace

void rank_findings(std::vector<Finding>& findings) {
  // A crash follows the errors that may have led to it, even those that only came to light through it.
  const auto order = [](const Finding& finding) {
    return std::tuple(finding.is(Kind::CrossThreadFree), finding.facts.severity, finding.is(Kind::Crash),
                      finding.is(Kind::Leak), finding.is_indirect_leak(), ~finding.leaked_bytes);
  };
  sort_by(findings, order);
  link_crashes(findings);
  rank_handoffs(findings, std::find_if(findings.begin(), findings.end(), [](const Finding& finding) {
                  return finding.is(Kind::CrossThreadFree);
                }));
}

}  // namespace whofreed::report
