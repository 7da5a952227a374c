#include "tests/e2e/harness/program.h"

#include <set>
#include <sstream>

#include "tests/e2e/harness/judge.h"

namespace whofreed::e2e {

void PrintTo(const Case& each, std::ostream* out) { *out << each.source.filename(); }

std::string name_of(const testing::TestParamInfo<Case>& info) {
  const Case& each = info.param;
  return each.source.stem().string() + (each.argument.empty() ? "" : '_' + each.argument) + '_' +
         each.compiler + '_' + each.heap;
}

std::vector<Case> cases_of(const Case& build) {
  const Expectations expected = read_expectations(build.source, build.compiler);
  if (!expected.all("only").empty() && expected.all("only").front() != build.compiler) return {};
  if (expected.all("each").empty()) return {build};
  std::vector<Case> cases;
  std::istringstream words(expected.joined("each"));
  for (std::string word; words >> word;) cases.push_back({build.source, build.compiler, build.heap, word});
  return cases;
}

void Program::expect_reported() { check(watch()); }

void Program::expect_left_alone() {
  const Outcome alone = shell(environment() + (is_job() ? "mpirun." + GetParam().compiler : "") + program());
  const Outcome watched = watch();
  EXPECT_EQ(watched.status, alone.status) << alone.err;
  EXPECT_EQ(watched.out, alone.out);
  const Report json = check(watched);
  // What an MPI library does for itself is not worth even a note.
  if (is_job()) {
    size_t notes = 0;
    for (const ExpectedFinding& note : expected_.findings) notes += note.findings;
    EXPECT_EQ(json.findings.size(), notes) << watched.err;
  }
}

bool Program::is_job() const { return !expected_.all("ranks").empty(); }

std::string Program::environment() const {
  return "BUILT=\"$PROGRAMS\"/" + GetParam().compiler + '\n' + expected_.joined("environment") + ' ';
}

std::string Program::program() const {
  return (is_job() ? " -n" + expected_.joined("ranks") : "") + " \"$BUILT\"/" +
         GetParam().source.stem().string() + ' ' + GetParam().argument;
}

std::string Program::write_descriptions() const {
  std::string text;
  for (const std::string& line : expected_.all("pool"))
    text += (line.starts_with("name") ? "[[pool]]\n" : "") + line + '\n';
  return text.empty() ? "" : "cat >pools.toml <<'END'\n" + text + "END\n";
}

Outcome Program::watch() {
  const std::string verb = is_job() ? "mpirun --launcher mpirun." + GetParam().compiler : "run";
  return shell(write_descriptions() + environment() + "whofreed " + verb + " -o trace --heap " +
               GetParam().heap + expected_.joined("options") +
               (expected_.all("pool").empty() ? "" : " --pools pools.toml") + " --" + program());
}

Report Program::check(const Outcome& run) {
  Report json = report();
  judge(expected_, run, json);
  if (is_job()) {
    std::set<std::string> ranks;
    for (const Process& process : json.processes) ranks.insert(Fields(process.fields)["rank"]);
    EXPECT_EQ(ranks.size(), std::stoul(expected_.joined("ranks"))) << testing::PrintToString(ranks);
  }
  return json;
}

}  // namespace whofreed::e2e
