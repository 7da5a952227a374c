#include "analyzer/findings/fingerprint.h"

#include <fmt/format.h>

#include <unordered_map>

#include <algorithm>
#include "analyzer/findings/bug_key.h"
#include "analyzer/prose.h"
#include "common/environment.h"

namespace whofreed::report {
namespace {

std::string lasting_name(const Frame& frame) {
  if (!frame.bare_function.empty()) return fmt::format("{}@{};", frame.bare_function, base_name(frame.file));
  const std::string_view module = base_name(frame.module);
  return fmt::format("@{};", module.substr(0, module.find(".so")));
}

std::string lasting_name(const Finding& bug, const std::vector<Places>& all_places) {
  std::vector<std::string> calls;
  for (const Places& places : all_places) {
    std::string& names = calls.emplace_back();
    for (const Frame* frame : places) names += lasting_name(*frame);
  }
  // The two frees come in the order of their paths and lines.
  if (bug.is(trace::Kind::DoubleFree) && calls[1] < calls[0]) std::swap(calls[0], calls[1]);
  return fmt::format("{}|{}", nature_of(bug), fmt::join(calls, "|"));
}

// Bugs that differ only in their lines keep their order when those shift.
std::vector<uint64_t> position_of(const Finding& bug, const std::vector<Places>& all_places) {
  std::vector<std::vector<uint64_t>> calls;
  for (const Places& places : all_places) {
    std::vector<uint64_t>& lines = calls.emplace_back();
    for (const Frame* frame : places) lines.push_back(frame->line > 0 ? frame->line : frame->offset);
  }
  if (bug.is(trace::Kind::DoubleFree) && calls[1] < calls[0]) std::swap(calls[0], calls[1]);
  std::vector<uint64_t> position;
  for (const auto& lines : calls) position.insert(position.end(), lines.begin(), lines.end());
  return position;
}

}  // namespace

std::vector<uint64_t> fingerprints_of(const std::vector<const Finding*>& bugs) {
  struct Namesake {
    std::vector<uint64_t> position;
    size_t index;
  };
  std::unordered_map<std::string, std::vector<Namesake>> by_name;
  for (size_t index = 0; index < bugs.size(); ++index) {
    const Finding& bug = *bugs[index];
    const std::vector<Places> places = places_of(bug);
    by_name[lasting_name(bug, places)].push_back({position_of(bug, places), index});
  }
  std::vector<uint64_t> fingerprints(bugs.size());
  for (auto& [name, namesakes] : by_name) {
    std::sort(namesakes.begin(), namesakes.end(), [&](const Namesake& a, const Namesake& b) {
      return a.position != b.position ? a.position < b.position
                                      : bug_key(*bugs[a.index]) < bug_key(*bugs[b.index]);
    });
    for (size_t ordinal = 0; ordinal < namesakes.size(); ++ordinal)
      fingerprints[namesakes[ordinal].index] = digest(fmt::format("{} {}", ordinal, name));
  }
  return fingerprints;
}

}  // namespace whofreed::report
