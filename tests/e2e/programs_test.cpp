// Runs each program that has expectations in its comments, and holds the report to them.
#include <algorithm>
#include <iostream>
#include <sstream>

#include "tests/e2e/harness/expectations.h"
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

struct Case {
  fs::path source;
  std::string compiler;
  std::string heap;
};

void PrintTo(const Case& each, std::ostream* out) { *out << each.source.filename(); }

std::vector<Case> cases_in(const std::string& folder) {
  std::vector<fs::path> sources(fs::directory_iterator(fs::path(E2E_SOURCES) / "programs" / folder), {});
  std::sort(sources.begin(), sources.end());
  std::vector<Case> cases;
  for (const fs::path& source : sources) {
    cases.push_back({source, "gcc", "mimalloc"});
    if (folder.starts_with("pool_")) {
      for (const char* compiler : {"gcc_O0", "clang", "clang_O0"})
        cases.push_back({source, compiler, "mimalloc"});
      continue;
    }
    cases.push_back({source, "gcc", "system"});
    if (folder == "bugs" && source.extension() != ".f90") cases.push_back({source, "clang", "mimalloc"});
  }
  return cases;
}

std::string name_of(const testing::TestParamInfo<Case>& info) {
  return info.param.source.stem().string() + '_' + info.param.compiler + '_' + info.param.heap;
}

bool has_all(const Fields& fields, const Fields& wanted) {
  return std::includes(fields.begin(), fields.end(), wanted.begin(), wanted.end());
}

// The report wraps its sentences.
std::string unwrapped(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += word + ' ';
  return line;
}

bool cites(const Event& event, const Frame& frame, const Marker& marker) {
  return event.role == marker.role && frame.line == marker.line &&
         frame.function.find(marker.in) != std::string::npos &&
         (marker.by.empty() || event.function == marker.by) &&
         (marker.on.empty() || Fields(event.thread)["name"] == marker.on);
}

class Program : public Sandbox, public testing::WithParamInterface<Case> {
 protected:
  static std::string path() {
    return "\"$PROGRAMS\"/" + GetParam().compiler + '/' + GetParam().source.stem().string();
  }

  Outcome watch() {
    std::string command = "whofreed run -o trace --heap " + GetParam().heap;
    for (const std::string& options : expected_.all("options")) command += ' ' + options;
    return shell(write_descriptions() + command +
                 (expected_.all("pool").empty() ? "" : " --pools pools.toml") + " -- " + path());
  }

  void check(const Outcome& run) {
    const bool has_errors =
        std::any_of(expected_.findings.begin(), expected_.findings.end(),
                    [](const ExpectedFinding& each) { return each.fields.at("severity") == "error"; });
    const std::vector<std::string> status = expected_.all("status");
    const int usual_status = has_errors ? 23 : 0;
    EXPECT_EQ(run.status, status.empty() ? usual_status : std::stoi(status.front()));
    for (const std::string& text : expected_.all("prints")) EXPECT_THAT(run.out, HasSubstr(text));
    for (const std::string& text : expected_.all("says")) EXPECT_THAT(unwrapped(run.err), HasSubstr(text));

    const Report json = report();
    EXPECT_EQ(json.status, has_errors ? 1 : 0);
    EXPECT_TRUE(json.allocations() > 0 || !json.findings.empty()) << "nothing was watched";
    for (const std::string& end : expected_.all("end")) EXPECT_EQ(json.processes.at(0).end, end);
    for (const Fields& wanted : expected_.pools) {
      const auto fits = [&](const Fields& pool) { return has_all(pool, wanted) && pool.at("calls") != "0"; };
      EXPECT_THAT(json.pools, Contains(testing::Truly(fits))) << testing::PrintToString(wanted);
    }
    const std::vector<Event> events = check_findings(json, run.err);
    for (const Marker& marker : expected_.markers) check_cited(marker, events);
    for (const Event& event : events) check_innermost_frame(event, run.err);
    if (HasFailure()) std::cout << run.err;
  }

 private:
  [[nodiscard]] std::string write_descriptions() const {
    std::string text;
    for (const std::string& line : expected_.all("pool"))
      text += (line.starts_with("name") ? "[[pool]]\n" : "") + line + '\n';
    return text.empty() ? "" : "cat >pools.toml <<'END'\n" + text + "END\n";
  }

  // Returns the events of the findings that were expected.
  [[nodiscard]] std::vector<Event> check_findings(const Report& json, const std::string& text) const {
    std::vector<Event> events;
    std::vector<size_t> found(expected_.findings.size());
    for (const Finding& finding : json.findings) {
      const auto wanted =
          std::find_if(expected_.findings.begin(), expected_.findings.end(),
                       [&](const ExpectedFinding& each) { return has_all(finding.fields, each.fields); });
      if (wanted == expected_.findings.end()) {
        EXPECT_EQ(finding.severity, "note") << "unexpected " << testing::PrintToString(finding.fields);
        EXPECT_THAT(expected_.all("absent"), Not(Contains(finding.kind)));
        continue;
      }
      ++found[static_cast<size_t>(wanted - expected_.findings.begin())];
      events.insert(events.end(), finding.events.begin(), finding.events.end());
      EXPECT_THAT(text, HasSubstr(finding.kind));
    }
    for (size_t index = 0; index < found.size(); ++index) {
      const ExpectedFinding& wanted = expected_.findings[index];
      EXPECT_EQ(found[index], wanted.findings) << testing::PrintToString(wanted.fields);
    }
    return events;
  }

  static bool is_own(const Frame& frame) { return frame.file == GetParam().source.string(); }

  static void check_cited(const Marker& marker, const std::vector<Event>& events) {
    for (const Event& event : events) {
      for (const Frame& frame : event.stack) {
        if (is_own(frame) && cites(event, frame, marker)) return;
      }
    }
    ADD_FAILURE() << "no " << marker.role << " event fits the marker on line " << marker.line;
  }

  // Keeps blame off unmarked lines, and has the text name the line that the JSON does.
  void check_innermost_frame(const Event& event, const std::string& text) const {
    for (const Frame& frame : event.stack) EXPECT_THAT(frame.module, Not(HasSubstr("libwhofreed")));
    std::vector<int> marked;
    for (const Marker& marker : expected_.markers) {
      if (marker.role == event.role) marked.push_back(marker.line);
    }
    if (marked.empty()) return;
    const auto frame = std::find_if(event.stack.begin(), event.stack.end(), is_own);
    ASSERT_NE(frame, event.stack.end()) << "a " << event.role << " stack has no frame of the program";
    EXPECT_THAT(marked, Contains(frame->line)) << "for a " << event.role << " event";
    EXPECT_THAT(text, HasSubstr(GetParam().source.filename().string() + ':' + std::to_string(frame->line)));
  }

  Expectations expected_ = read_expectations(GetParam().source);
};

class Bug : public Program {};
class Correct : public Program {};

TEST_P(Bug, IsReported) { check(watch()); }

TEST_P(Correct, IsLeftAlone) {
  const Outcome alone = shell(path());
  const Outcome watched = watch();
  EXPECT_EQ(watched.status, alone.status) << alone.err;
  EXPECT_EQ(watched.out, alone.out);
  check(watched);
}

INSTANTIATE_TEST_SUITE_P(, Bug, testing::ValuesIn(cases_in("bugs")), name_of);
INSTANTIATE_TEST_SUITE_P(, Correct, testing::ValuesIn(cases_in("correct")), name_of);
INSTANTIATE_TEST_SUITE_P(Pool, Bug, testing::ValuesIn(cases_in("pool_bugs")), name_of);
INSTANTIATE_TEST_SUITE_P(Pool, Correct, testing::ValuesIn(cases_in("pool_correct")), name_of);

}  // namespace
}  // namespace whofreed::e2e
