// SARIF 2.1.0. It is made to be uploaded, so it has no command lines, source text or bytes of memory.
#include <filesystem>

#include "analyzer/findings/bug_key.h"
#include "analyzer/findings/explain.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/formats.h"
#include "analyzer/render/json/parts.h"

namespace whofreed::report {
namespace {

constexpr const char* kSourceRoot = "%SRCROOT%";

struct Rule {
  std::string_view title;
  std::string_view meaning;
  trace::Severity severity{};
  int weakness = 0;  // its CWE number
};

constexpr std::array<Rule, kKindCount> kRules{{
    {"Double free", "A freed block was released again.", trace::Severity::Error, 415},
    {"Invalid free", "A pointer that no allocator had handed out was released.", trace::Severity::Error, 763},
    {"Mismatched free", "A block was released with the wrong function, pool, size or alignment.",
     trace::Severity::Error, 762},
    {"Overflow", "Memory outside a block was touched, or a call's buffer does not fit its block.",
     trace::Severity::Error, 119},
    {"Write after free", "A block changed after it was freed.", trace::Severity::Error, 416},
    {"Crash", "A fault or an abort ended the process.", trace::Severity::Error},
    {"Cross-thread free", "A block was freed by another thread than its owner.", trace::Severity::Note},
    {"Use after free", "A freed block was read, or given to an MPI or GPU call.", trace::Severity::Error,
     416},
    {"Free in flight", "A block was freed while an MPI request still used it.", trace::Severity::Error, 416},
    {"Uneven size", "One call asked for a huge block on some ranks and a tiny one on others.",
     trace::Severity::Note},
    {"GPU error", "A GPU call failed.", trace::Severity::Warning},
    {"Leak", "Nothing points to a heap block, or a block of a device or pool was never freed.",
     trace::Severity::Warning, 401},
}};

// Braces would be placeholders, and "[...](...)" a link.
Json message(std::string_view words) {
  return {{"text", replaced(replaced(replaced(printable(words), "](", "] ("), "{", "{{"), "}", "}}")}};
}

Json rule_json(size_t index) {
  const Rule& rule = kRules[index];
  Json tags{"memory"};
  if (rule.weakness != 0) tags.push_back(fmt::format("external/cwe/cwe-{}", rule.weakness));
  return {{"id", kKindNames[index]},
          {"shortDescription", message(rule.title)},
          {"fullDescription", message(rule.meaning)},
          {"help", message(fmt::format("{} `whofreed report` on the trace shows all stacks.", rule.meaning))},
          {"defaultConfiguration", {{"level", name(rule.severity)}}},
          {"properties", {{"tags", tags}}}};
}

std::string uri_path(std::string_view path) {
  std::string uri;
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = std::isalnum(byte) != 0 || contains("/-._~", {&letter, 1});
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// The checkout that holds the folder, or else the folder; with a slash at its end.
std::string source_root_of(const std::filesystem::path& current) {
  std::error_code ignored;
  for (auto folder = current; folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / ".git", ignored)) return folder / "";
  }
  return current.empty() ? "/" : current / "";
}

class SarifResults {
 public:
  explicit SarifResults(std::string root) : root_(std::move(root)) {}

  Json of(const Finding& finding) {
    std::string text = fmt::format("{} Usual cause: {}", summary_of(finding), usual_cause(finding));
    if (finding.rerun)
      text += fmt::format(" To find the writer, rerun with --guard {}.", finding.rerun->guard);
    Json result{{"ruleId", trace::name(finding.facts.kind)},
                {"level", name(finding.facts.severity)},
                {"message", message(text)},
                {"locations", Json::array({main_location(finding)})},
                {"partialFingerprints", {{"whofreed/v1", finding.fingerprint}}},
                {"occurrenceCount", finding.count},
                {"properties", {{"allocator", finding.allocator}, {"ranks", ranks_of(finding.processes)}}}};
    if (const auto index = static_cast<size_t>(finding.facts.kind); index < kKindCount)
      result["ruleIndex"] = index;
    add_events(finding, result);
    return result;
  }

 private:
  [[nodiscard]] Json artifact(std::string_view path) const {
    if (path.starts_with(root_))
      return {{"uri", uri_path(path.substr(root_.size()))}, {"uriBaseId", kSourceRoot}};
    if (path.starts_with('/')) return {{"uri", "file://" + uri_path(path)}};
    return {{"uri", uri_path(path.empty() ? "unknown" : path)}, {"uriBaseId", kSourceRoot}};
  }

  [[nodiscard]] Json location(const Frame& frame) const {
    Json physical{{"artifactLocation", artifact(frame.file.empty() ? frame.module : frame.file)}};
    if (frame.line > 0) physical["region"] = {{"startLine", frame.line}};
    if (frame.file.empty()) physical["address"] = {{"relativeAddress", frame.offset}};
    Json json{{"physicalLocation", physical}};
    if (!frame.function.empty())
      json["logicalLocations"] =
          Json::array({{{"fullyQualifiedName", frame.function}, {"kind", "function"}}});
    return json;
  }

  // A service can show a result only at a line of the checkout.
  [[nodiscard]] const Frame* frame_to_show(const Stack& stack) const {
    const Frame* site = site_frame(stack);
    const auto found =
        std::find_if(std::find(stack.frames.begin(), stack.frames.end(), site), stack.frames.end(),
                     [&](const Frame* frame) {
                       return stack.owns(*frame) && frame->line > 0 && frame->file.starts_with(root_);
                     });
    return found != stack.frames.end() ? *found : site;
  }

  Json main_location(const Finding& finding) {
    const Event* culprit = finding.culprit();
    if (const Frame* frame = culprit != nullptr ? frame_to_show(*culprit->stack) : nullptr)
      return locations_.at(frame, [&] { return location(*frame); });
    return {{"physicalLocation", {{"artifactLocation", artifact(program_name(*finding.process))}}}};
  }

  const Json& stack_frame(const Frame& frame, uint32_t thread) {
    return stack_frames_.at({&frame, thread}, [&] {
      return Json{{"location", location(frame)}, {"module", base_name(frame.module)}, {"threadId", thread}};
    });
  }

  const Json& related_location(const Frame& frame, size_t id, const std::string& title) {
    return related_locations_.at({&frame, id, title}, [&] {
      Json related = location(frame);
      related.update({{"id", id}, {"message", message(title)}});
      return related;
    });
  }

  void add_events(const Finding& finding, Json& result) {
    std::set<trace::Role> roles;
    Json related;
    Json stacks;
    for (const Event& event : finding.events) {
      const Frame* shown = frame_to_show(*event.stack);
      if (shown == nullptr || !roles.insert(event.role).second) continue;
      const std::string title =
          fmt::format("{}{} by {}", name(event.role), event.function.empty() ? "" : ": " + event.function,
                      describe_thread(finding, event));
      related.push_back(related_location(*shown, roles.size(), title));
      stacks.push_back(
          {{"message", message(title)}, {"frames", array_of(event.stack->frames, [&](const Frame* frame) {
                                           return stack_frame(*frame, event.thread.id);
                                         })}});
    }
    if (roles.empty()) return;
    result["relatedLocations"] = std::move(related);
    result["stacks"] = std::move(stacks);
  }

  std::string root_;
  FrozenValues<const Frame*> locations_;
  FrozenValues<std::pair<const Frame*, uint32_t>> stack_frames_;
  FrozenValues<std::tuple<const Frame*, size_t, std::string>> related_locations_;
};

Json invocation_json(const Report& report) {
  Json notifications = Json::array();
  for (const std::string& sentence : report.coverage().unwatched_programs)
    notifications.push_back({{"level", "error"}, {"message", message(sentence)}});
  for (const std::string& sentence : report.notices())
    notifications.push_back({{"level", "warning"}, {"message", message(sentence)}});
  return {{"executionSuccessful", report.coverage().unwatched_programs.empty()},
          {"toolExecutionNotifications", notifications}};
}

}  // namespace

void render_sarif(const Report& report, const Display& display, Output& out) {
  const std::string root = source_root_of(display.current_folder);
  SarifResults results(root);
  Json rules = Json::array();
  for (size_t index = 0; index < kRules.size(); ++index) rules.push_back(rule_json(index));
  JsonWriter json(out);
  json.begin_object();
  json.put_fields({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}});
  json.begin_array("runs");
  json.begin_object();
  json.put_fields(
      {{"tool", {{"driver", {{"name", "whofreed"}, {"version", WHOFREED_VERSION}, {"rules", rules}}}}},
       {"originalUriBaseIds", {{kSourceRoot, {{"uri", "file://" + uri_path(root)}}}}},
       {"invocations", Json::array({invocation_json(report)})},
       {"properties", {{"suppressed", report.hidden().suppressed}, {"filtered", report.hidden().filtered}}}});
  json.put_array("results", report.findings(), [&](const Finding& finding) { return results.of(finding); });
  json.end();
  json.end();
  json.end();
}

}  // namespace whofreed::report
