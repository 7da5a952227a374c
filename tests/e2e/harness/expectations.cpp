#include "tests/e2e/harness/expectations.h"

#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

namespace whofreed::e2e {
namespace {

// Reads `WORD key=value key="two words"`, and keeps WORD under `first_key`.
Fields read_fields(const std::string& text, const std::string& first_key) {
  std::istringstream words(text);
  Fields fields;
  words >> fields[first_key];
  for (std::string key; std::getline(words >> std::ws, key, '=');) words >> std::quoted(fields[key]);
  return fields;
}

void read_directive(const std::string& comment, Expectations& expected) {
  static const std::set<std::string> kSeverities{"error", "warning", "note"};
  static const std::set<std::string> kOthers{"absent", "end",    "flags", "library", "options", "plugin",
                                             "pool",   "prints", "says",  "status",  "uses"};
  const size_t colon = comment.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (colon == std::string::npos || comment[colon] != ':') return;
  const std::string name = comment.substr(0, colon);
  const std::string value = comment.substr(std::min(colon + 2, comment.size()));
  if (kSeverities.contains(name)) {
    Fields fields = read_fields(value, "kind");
    fields["severity"] = name;
    const auto findings = fields.extract("findings");
    expected.findings.push_back({fields, findings ? std::stoul(findings.mapped()) : 1});
  } else if (name == "seen") {
    expected.pools.push_back(read_fields(value, "name"));
  } else if (kOthers.contains(name)) {
    expected.directives[name].push_back(value);
  } else {
    throw std::runtime_error("unknown directive " + name);
  }
}

void read_markers(const std::string& comment, int line, Expectations& expected) {
  std::istringstream markers(comment);
  for (std::string text; std::getline(markers, text, '@');) {
    Fields fields = read_fields(text, "role");
    expected.markers.push_back({fields["role"], line, fields["in"], fields["by"], fields["on"]});
    if (fields.size() != 4) throw std::runtime_error("unknown key in the marker @" + text);
  }
}

}  // namespace

std::vector<std::string> Expectations::all(const std::string& directive) const {
  return directives.contains(directive) ? directives.at(directive) : std::vector<std::string>{};
}

Expectations read_expectations(const std::filesystem::path& source) {
  const std::string comment = source.extension() == ".f90" ? "! " : "// ";
  Expectations expected;
  std::ifstream file(source);
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (const size_t start = line.find(comment + '@'); start != std::string::npos) {
      read_markers(line.substr(start + comment.size() + 1), number, expected);
    } else if (line.starts_with(comment)) {
      read_directive(line.substr(comment.size()), expected);
    }
  }
  return expected;
}

}  // namespace whofreed::e2e
