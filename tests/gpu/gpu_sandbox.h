#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "tests/e2e/harness/judge.h"
#include "tests/gpu/toolkits.h"

namespace whofreed::e2e {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

inline constexpr const char* kStandIns = "'" GPU_BUILD "/lib'";

// A test that runs once for each of some builds.
class OfBuild : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { SKIP_WITHOUT_TOOLKIT(GetParam()); }

  static std::string program(const std::string& name) { return "\"$PROGRAMS\"/" + GetParam() + '/' + name; }

  // What the report calls the runtime's `cudaNAME`, or the driver's function where only that can be seen.
  static std::string function(const std::string& name, const std::string& in_driver) {
    if (GetParam().ends_with("stripped")) return in_driver;
    return (is_hip(GetParam()) ? "hip" : "cuda") + name;
  }

  Outcome watch(const std::string& arguments) { return shell("whofreed run -o trace " + arguments); }
  Json whole_report() { return Json::parse(shell("whofreed report --format json trace").out); }
};

inline std::string build_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

// The element of a list that has these fields. Throws if there is none.
inline Json element_with(const Json& list, const Json& fields) {
  for (const Json& element : list) {
    Json completed = element;
    completed.update(fields);
    if (completed == element) return element;
  }
  throw std::runtime_error("no " + fields.dump() + " in " + list.dump().substr(0, 2000));
}

// The text of the innermost line of a stack that is the program's own.
inline std::string own_line(const Json& stack) {
  return element_with(stack, {{"own", true}}).value("source", "");
}

}  // namespace whofreed::e2e
