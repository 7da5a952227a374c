#include <fmt/core.h>

#include "analyzer/findings/bug_key.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/formats.h"
#include "analyzer/report.h"
#include "analyzer/suppressions/context.h"

namespace whofreed::report {
namespace {

constexpr size_t kFramesOfEntry = 12;
constexpr size_t kFramesPastSite = 2;
constexpr size_t kMostFramesOfEntry = 400;

// What would break the file's syntax, or a terminal, is left to a wildcard.
std::string pattern_for(std::string name) {
  const bool is_harmless = printable(name) == name;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_outer_space = name[i] == ' ' && (i == 0 || i + 1 == name.size());
    if (name[i] == '#' || name[i] == '@' || is_outer_space ||
        (!is_harmless && (name[i] < ' ' || name[i] > '~')))
      name[i] = '?';
  }
  return name;
}

// It leaves out what another build changes: the folder, the version of a library, a clone's suffix.
std::string location_of(const Caller& caller) {
  const std::string& function = caller.functions.front();
  if (caller.frame == nullptr) {
    const bool is_operator = function.starts_with("_Z") && caller.functions.size() > 1;
    return "fun:" + (is_operator ? function.substr(0, 4) + '*' : pattern_for(function));
  }
  if (function != "???") {
    const size_t suffix = caller.frame->inlined ? std::string::npos : function.find('.', 1);
    return fmt::format("fun:{}{}", pattern_for(function.substr(0, suffix)),
                       suffix != std::string::npos ? "*" : "");
  }
  const std::string_view file = base_name(caller.frame->module);
  if (file.empty()) return "obj:???";
  const size_t suffix = file.find(".so");
  return fmt::format("obj:*/{}{}", pattern_for(std::string(file.substr(0, suffix))),
                     suffix != std::string_view::npos ? ".so*" : "");
}

std::string locations_of(const Event& event, Contexts& contexts) {
  std::vector<Caller> callers = contexts.of(event);
  std::erase_if(callers, [](const Caller& caller) { return caller.is_optional; });
  const Frame* site = site_frame(*event.stack);
  const auto at_site =
      std::find_if(callers.begin(), callers.end(), [&](auto& each) { return each.frame == site; });
  const size_t length = std::clamp(static_cast<size_t>(at_site - callers.begin()) + 1 + kFramesPastSite,
                                   kFramesOfEntry, kMostFramesOfEntry);
  std::string text;
  for (size_t i = 0; i < std::min(length, callers.size()); ++i) {
    text += fmt::format("   {}\n", location_of(callers[i]));
    if (callers[i].functions.front() == "main") break;
  }
  return text;
}

std::string type_lines_of(const Finding& finding) {
  if (finding.is(trace::Kind::Leak)) {
    return fmt::format("   Memcheck:Leak\n   match-leak-kinds: {}\n",
                       finding.is_indirect_leak() ? "indirect" : "definite");
  }
  if (finding.event(trace::Role::BadFree) != nullptr && !finding.is(trace::Kind::FreeInFlight))
    return "   Memcheck:Free\n";
  return fmt::format("   whofreed:{}\n", trace::name(finding.facts.kind));
}

std::string entry_name_of(const Finding& finding) {
  const Event* culprit = finding.culprit();
  const Frame* site = culprit != nullptr ? site_frame(*culprit->stack) : nullptr;
  const bool is_named = site != nullptr && !site->bare_function.empty();
  return printable(fmt::format("{}{} ({})", trace::name(finding.facts.kind),
                               is_named ? " in " + site->bare_function : "", finding.fingerprint));
}

}  // namespace

void render_suppressions(const Report& report, const Display& /*display*/, Output& out) {
  Contexts contexts;
  std::set<std::string> written;
  for (const Finding& finding : report.findings()) {
    if (!kind_named(trace::name(finding.facts.kind))) continue;
    std::set<std::string> bodies;
    for (const auto& [stack, event] : finding.culprits) {
      if (!stack->frames.empty()) bodies.insert(type_lines_of(finding) + locations_of(event, contexts));
    }
    if (bodies.empty()) out << fmt::format("# {} has no stack to be known by\n", entry_name_of(finding));
    for (const std::string& body : bodies) {
      if (written.insert(body).second) out << fmt::format("{{\n   {}\n{}}}\n", entry_name_of(finding), body);
    }
  }
}

}  // namespace whofreed::report
