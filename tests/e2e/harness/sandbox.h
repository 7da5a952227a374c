#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "tests/e2e/harness/report.h"

namespace whofreed::e2e {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// A test in an empty folder of its own, which it drives from a shell as a user would.
class Sandbox : public testing::Test {
 public:
  Sandbox();
  ~Sandbox() override;

 protected:
  // Runs `script` in bash, and then ends what it left running. Its environment is fresh: PATH has `whofreed`
  // and the test programs, and prelude.sh has the variables and functions that scripts share.
  Outcome shell(const std::string& script);

  // The standard output of a script that must succeed.
  std::string output_of(const std::string& script);

  // What `whofreed report --format json ARGUMENTS` says.
  Report report(const std::string& arguments = "trace");

  [[nodiscard]] bool exists(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

}  // namespace whofreed::e2e
