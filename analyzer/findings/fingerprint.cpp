#include "analyzer/findings/fingerprint.h"

#include <fmt/format.h>

#include <unordered_map>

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

std::string lasting_name(const Finding& bug) {
  std::vector<std::string> calls;
  for (const Places& places : places_of(bug)) {
    std::string& names = calls.emplace_back();
    for (const Frame* frame : places) names += lasting_name(*frame);
  }
  // The two frees come in the order of their paths and lines.
  if (bug.is(trace::Kind::DoubleFree) && calls[1] < calls[0]) std::swap(calls[0], calls[1]);
  return fmt::format("{}|{}", nature_of(bug), fmt::join(calls, "|"));
}

// Bugs that differ only in their lines keep their order when those shift.
std::vector<uint64_t> position_of(const Finding& bug) {
  std::vector<std::vector<uint64_t>> calls;
  for (const Places& places : places_of(bug)) {
    std::vector<uint64_t>& lines = calls.emplace_back();
    for (const Frame* frame : places) lines.push_back(frame->line > 0 ? frame->line : frame->offset);
  }
  if (bug.is(trace::Kind::DoubleFree) && calls[1] < calls[0]) std::swap(calls[0], calls[1]);
  std::vector<uint64_t> position;
  for (const auto& lines : calls) position.insert(position.end(), lines.begin(), lines.end());
  return position;
}

}  // namespace

void add_fingerprints(std::vector<Finding>& bugs, const std::vector<Finding>& all) {
  std::unordered_map<std::string, std::set<std::pair<std::vector<uint64_t>, std::string>>> namesakes;
  for (const Finding& bug : all) namesakes[lasting_name(bug)].emplace(position_of(bug), bug_key(bug));
  std::unordered_map<std::string_view, uint64_t> by_key;
  for (const auto& [name, alike] : namesakes) {
    size_t ordinal = 0;
    for (const auto& [position, key] : alike) by_key[key] = digest(fmt::format("{} {}", ordinal++, name));
  }
  for (Finding& bug : bugs) bug.fingerprint = fmt::format("{:016x}", by_key.at(bug_key(bug)));
}

}  // namespace whofreed::report
