#include "tests/e2e/harness/judge.h"

#include <algorithm>
#include <iostream>
#include <sstream>

namespace whofreed::e2e {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

bool has_all(const Fields& fields, const Fields& wanted) {
  return std::includes(fields.begin(), fields.end(), wanted.begin(), wanted.end());
}

std::string describe(const Finding& finding) {
  std::string text = finding.severity + ' ' + finding.kind;
  for (const char* key : {"ranks", "count", "summary"}) text += ", " + Fields(finding.fields)[key];
  return text;
}

// Returns the findings that were expected.
std::vector<Finding> check_findings(const Expectations& expected, const Report& json,
                                    const std::string& text) {
  std::vector<Finding> matched;
  std::vector<size_t> found(expected.findings.size());
  for (const Finding& finding : json.findings) {
    const auto wanted =
        std::find_if(expected.findings.begin(), expected.findings.end(),
                     [&](const ExpectedFinding& each) { return has_all(finding.fields, each.fields); });
    if (wanted == expected.findings.end()) {
      EXPECT_EQ(finding.severity, "note") << "unexpected " << describe(finding);
      EXPECT_THAT(expected.all("absent"), Not(Contains(finding.kind))) << describe(finding);
      continue;
    }
    ++found[static_cast<size_t>(wanted - expected.findings.begin())];
    matched.push_back(finding);
    EXPECT_THAT(text, HasSubstr(finding.kind));
  }
  for (size_t index = 0; index < found.size(); ++index) {
    const ExpectedFinding& wanted = expected.findings[index];
    EXPECT_EQ(found[index], wanted.findings) << testing::PrintToString(wanted.fields);
  }
  return matched;
}

bool cites(const Event& event, const Marker& marker, const std::string& source) {
  const auto is_marked = [&](const Frame& frame) {
    return frame.file == source && frame.line == marker.line &&
           frame.function.find(marker.in) != std::string::npos;
  };
  return event.role == marker.role && (marker.by.empty() || event.function == marker.by) &&
         (marker.on.empty() || Fields(event.thread)["name"] == marker.on) &&
         std::any_of(event.stack.begin(), event.stack.end(), is_marked);
}

void check_cited(const Marker& marker, const std::vector<Finding>& findings, const std::string& source) {
  for (const Finding& finding : findings) {
    for (const Event& event : finding.events) {
      if (has_all(finding.fields, marker.finding) && cites(event, marker, source)) return;
    }
  }
  ADD_FAILURE() << "no " << marker.role << " event fits the marker on line " << marker.line;
}

// Keeps blame off unmarked lines, and has the text name the line that the JSON does.
void check_innermost_frame(const Expectations& expected, const Event& event, const std::string& text) {
  for (const Frame& frame : event.stack) EXPECT_THAT(frame.module, Not(HasSubstr("libwhofreed")));
  std::vector<int> marked;
  for (const Marker& marker : expected.markers) {
    if (marker.role == event.role) marked.push_back(marker.line);
  }
  if (marked.empty()) return;
  const auto frame = std::find_if(event.stack.begin(), event.stack.end(),
                                  [&](const Frame& each) { return each.file == expected.source.string(); });
  ASSERT_NE(frame, event.stack.end()) << "a " << event.role << " stack has no frame of the program";
  EXPECT_THAT(marked, Contains(frame->line)) << "for a " << event.role << " event";
  const std::string place = expected.source.filename().string() + ':' + std::to_string(frame->line);
  EXPECT_NE(text.find(place), std::string::npos) << "the text does not name " << place;
}

void check_run(const Expectations& expected, const Outcome& run, bool has_errors) {
  const std::vector<std::string> statuses = expected.all("status");
  if (statuses.empty()) {
    EXPECT_EQ(run.status, has_errors ? 23 : 0);
  } else {
    EXPECT_THAT(statuses, Contains(std::to_string(run.status)));
  }
  for (const std::string& text : expected.all("prints")) EXPECT_THAT(run.out, HasSubstr(text));
  for (const std::string& text : expected.all("says"))
    EXPECT_NE(unwrapped(run.err).find(text), std::string::npos) << "the text does not say: " << text;
}

}  // namespace

void judge(const Expectations& expected, const Outcome& run, const Report& json) {
  const bool has_errors =
      std::any_of(expected.findings.begin(), expected.findings.end(),
                  [](const ExpectedFinding& each) { return each.fields.at("severity") == "error"; });
  check_run(expected, run, has_errors);
  EXPECT_EQ(json.status, has_errors ? 1 : 0);
  EXPECT_TRUE(json.allocations() > 0 || !json.findings.empty()) << "nothing was watched";
  for (const std::string& end : expected.all("end")) EXPECT_EQ(json.processes.at(0).end, end);
  for (const Fields& wanted : expected.pools) {
    const auto fits = [&](const Fields& pool) { return has_all(pool, wanted) && pool.at("calls") != "0"; };
    EXPECT_THAT(json.pools, Contains(testing::Truly(fits))) << testing::PrintToString(wanted);
  }
  for (const Fields& wanted : expected.processes) {
    const auto fits = [&](const Process& process) { return has_all(process.fields, wanted); };
    EXPECT_TRUE(std::any_of(json.processes.begin(), json.processes.end(), fits))
        << "no process has " << testing::PrintToString(wanted);
  }
  const std::vector<Finding> findings = check_findings(expected, json, run.err);
  for (const Marker& marker : expected.markers) check_cited(marker, findings, expected.source);
  for (const Finding& finding : findings) {
    for (const Event& event : finding.events) check_innermost_frame(expected, event, run.err);
  }
  if (testing::Test::HasFailure()) std::cout << run.err;
}

std::string unwrapped(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += word + ' ';
  return line;
}

}  // namespace whofreed::e2e
