#include "tests/e2e/harness/report.h"

#include <nlohmann/json.hpp>

namespace whofreed::e2e {
namespace {

using Json = nlohmann::json;

Fields fields_of(const Json& object) {
  Fields fields;
  for (const auto& [key, value] : object.items()) {
    const bool has_objects = value.is_array() && !value.empty() && value.front().is_structured();
    if (value.is_null() || value.is_object() || has_objects) continue;
    fields[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return fields;
}

template <typename Parse>
auto parse_each(const Json& list, Parse parse) {
  std::vector<decltype(parse(list))> parsed;
  for (const Json& element : list) parsed.push_back(parse(element));
  return parsed;
}

Frame parse_frame(const Json& json) {
  Fields fields = fields_of(json);
  return {fields["function"], fields["file"], fields["module"], std::stoi("0" + fields["line"])};
}

Event parse_event(const Json& json) {
  return {json.at("role"), fields_of(json)["function"], fields_of(json.at("thread")),
          parse_each(json.at("stack"), parse_frame)};
}

Finding parse_finding(const Json& json) {
  return {json.at("kind"), json.at("severity"), fields_of(json), parse_each(json.at("events"), parse_event)};
}

Process parse_process(const Json& json) {
  return {json.at("command"), json.at("end"), json.at("allocations"),
          parse_each(json.at("threads"), fields_of), fields_of(json)};
}

}  // namespace

const Event& Finding::event(const std::string& role) const {
  for (const Event& candidate : events) {
    if (candidate.role == role) return candidate;
  }
  throw std::runtime_error("the " + kind + " has no " + role + " event");
}

std::vector<std::string> Report::problems() const {
  std::vector<std::string> kinds;
  for (const Finding& finding : findings) {
    if (finding.severity != "note") kinds.push_back(finding.kind);
  }
  return kinds;
}

uint64_t Report::allocations() const {
  uint64_t total = 0;
  for (const Process& process : processes) total += process.allocations;
  return total;
}

Report parse_report(const std::string& json) {
  const Json parsed = Json::parse(json);
  if (parsed.at("schema") != 1) throw std::runtime_error("unknown schema");
  return {.processes = parse_each(parsed.at("processes"), parse_process),
          .pools = parse_each(parsed.at("pools"), fields_of),
          .findings = parse_each(parsed.at("findings"), parse_finding)};
}

}  // namespace whofreed::e2e
