#include "tests/e2e/harness/expectations.h"

#include <algorithm>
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
  static const std::set<std::string> kOthers{"absent",  "each",  "end",     "environment", "flags",
                                             "library", "only",  "options", "plugin",      "pool",
                                             "prints",  "ranks", "says",    "status",      "uses"};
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
  } else if (name == "rank") {
    expected.processes.push_back(read_fields(value, "rank"));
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
    Marker marker{fields["role"], line, fields["in"], fields["by"], fields["on"]};
    for (const char* key : {"role", "in", "by", "on"}) fields.erase(key);
    marker.finding = fields;
    expected.markers.push_back(marker);
  }
}

}  // namespace

std::vector<std::string> Expectations::all(const std::string& directive) const {
  return directives.contains(directive) ? directives.at(directive) : std::vector<std::string>{};
}

std::string Expectations::joined(const std::string& directive) const {
  std::string text;
  for (const std::string& value : all(directive)) text += ' ' + value;
  return text;
}

Expectations read_expectations(const std::filesystem::path& source, const std::string& variant) {
  const std::string comment = source.extension() == ".f90" ? "! " : "// ";
  const std::string own_variant = comment + '[' + variant + "] ";
  Expectations expected{source};
  std::ifstream file(source);
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (const size_t start = line.find(own_variant); start != std::string::npos)
      line.replace(start, own_variant.size(), comment);
    if (const size_t start = line.find(comment + '@'); start != std::string::npos) {
      read_markers(line.substr(start + comment.size() + 1), number, expected);
    } else if (line.starts_with(comment)) {
      read_directive(line.substr(comment.size()), expected);
    }
  }
  return expected;
}

std::vector<std::filesystem::path> sources_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> sources(std::filesystem::directory_iterator(folder), {});
  std::sort(sources.begin(), sources.end());
  return sources;
}

}  // namespace whofreed::e2e
