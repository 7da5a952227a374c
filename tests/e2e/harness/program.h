// Tests a program that has expectations in its comments; ../README.md describes them.
#pragma once

#include "tests/e2e/harness/expectations.h"
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {

struct Case {
  std::filesystem::path source;
  std::string compiler;  // the folder under $PROGRAMS that has the build; for an MPI job, that MPI
  std::string heap;
  std::string argument;
};

void PrintTo(const Case& each, std::ostream* out);
std::string name_of(const testing::TestParamInfo<Case>& info);

// The tests that its `only:` and `each:` comments make of one build.
std::vector<Case> cases_of(const Case& build);

class Program : public Sandbox, public testing::WithParamInterface<Case> {
 protected:
  void expect_reported();
  void expect_left_alone();

 private:
  [[nodiscard]] bool is_job() const;
  [[nodiscard]] std::string environment() const;
  [[nodiscard]] std::string program() const;
  [[nodiscard]] std::string write_descriptions() const;
  Outcome watch();
  Report check(const Outcome& run);

  Expectations expected_ = read_expectations(GetParam().source, GetParam().compiler);
};

}  // namespace whofreed::e2e
