// What a CI job relies on: fingerprints, --fail-on, the filters and SARIF.
#include <nlohmann/json.hpp>

#include "tests/e2e/harness/judge.h"
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

// With the program of programs/props/assorted_bugs.c, built in src/.
class ContinuousIntegration : public Sandbox {
 protected:
  void SetUp() override { output_of(R"(mkdir src && cp "$SOURCES/programs/props/assorted_bugs.c" src)"); }

  void record(const std::string& arguments, const std::string& compiler = "gcc -g") {
    output_of("rm -rf trace; " + compiler + R"( -w -fno-builtin -pthread "$PWD"/*/assorted_bugs.c -o app
      whofreed record --leaks -o trace ./app )" +
              arguments);
  }

  std::vector<std::string> fields(const std::string& name, const std::string& options = "") {
    std::vector<std::string> values;
    for (const Finding& finding : report(options + " trace").findings)
      values.push_back(finding.fields.at(name));
    std::sort(values.begin(), values.end());
    return values;
  }

  int status(const std::string& options) { return shell("whofreed report " + options + " trace").status; }

  std::string text(const std::string& options) {
    return unwrapped(shell("whofreed report " + options + " trace 2>&1").out);
  }

  nlohmann::json sarif(const std::string& before = "") {
    const std::string log = shell(before + R"(whofreed report --format sarif ~/trace | tee ~/log.sarif)").out;
    output_of(R"(python3 "$SOURCES/harness/check_sarif.py" log.sarif)");
    return nlohmann::json::parse(log).at("runs").at(0);
  }
};

TEST_F(ContinuousIntegration, FingerprintsSurviveARebuild) {
  const std::string all = "twice twice-more invalid leak hand-off";
  record(all);
  const std::vector<std::string> first = fields("fingerprint");
  ASSERT_EQ(std::set(first.begin(), first.end()).size(), 6U);

  output_of(R"(mv src moved && sed -i '1i // A new line.' moved/*.c)");
  for (const char* compiler : {"gcc -g -O2", "clang -g -O2", "gcc -g -Os -no-pie"}) {
    record(all, compiler);
    EXPECT_EQ(fields("fingerprint"), first) << compiler;
  }
}

TEST_F(ContinuousIntegration, FingerprintsDoNotDependOnWhatElseIsShown) {
  record("twice invalid leak");
  const std::vector<std::string> filtered = fields("fingerprint", "--kind invalid-free");
  EXPECT_THAT(fields("fingerprint"), testing::Contains(filtered.at(0)));
  record("invalid");
  EXPECT_EQ(fields("fingerprint"), filtered);
}

TEST_F(ContinuousIntegration, FailOnChoosesWhatFails) {
  record("leak hand-off");
  for (const char* passes : {"", "--fail-on error", "--fail-on none", "--fail-on double-free"})
    EXPECT_EQ(status(passes), 0) << passes;
  for (const char* fails : {"warning", "note", "leak", "error,cross-thread-free", "leak --fail-on crash"})
    EXPECT_EQ(status(std::string("--fail-on ") + fails), 1) << fails;
  EXPECT_THAT(text("--fail-on leak"), HasSubstr("--fail-on fails the run for 1 finding"));

  EXPECT_EQ(shell("whofreed run --leaks --fail-on leak ./app leak").status, 23);
  EXPECT_EQ(shell("whofreed run --fail-on none ./app twice").status, 0);
  EXPECT_EQ(shell("whofreed run --leaks --fail-on warning ./app twice").status, 23);
  EXPECT_THAT(shell("whofreed run --fail-on leak ./app leak").err, HasSubstr("record with --leaks"));
}

TEST_F(ContinuousIntegration, BadValuesStopBeforeTheProgramStarts) {
  const std::map<std::string, std::string> messages{{"--fail-on leaks", "'leak'"},
                                                    {"--fail-on ,", "needs a value"},
                                                    {"--kind double_free", "'double-free'"},
                                                    {"--rank 3-", "such as 0,4-7"},
                                                    {"--suppressions absent", "cannot read"}};
  for (const auto& [options, message] : messages) {
    const Outcome outcome = shell("whofreed run " + options + " -- touch started");
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(exists("started"));
}

TEST_F(ContinuousIntegration, FiltersChooseByKindAndThread) {
  record("twice invalid leak hand-off");
  EXPECT_THAT(fields("kind", "--kind leak,invalid-free"), ElementsAre("invalid-free", "leak"));
  for (const std::string thread : {"2", "taker", "'ta*'"})
    EXPECT_THAT(fields("kind", "--thread " + thread), ElementsAre("cross-thread-free"));
  EXPECT_THAT(fields("kind", "--thread taker --kind leak"), IsEmpty());
  EXPECT_THAT(text("--kind leak"), HasSubstr("the filters hide 3 findings (2 errors)"));
  EXPECT_THAT(text("--thread nobody"), HasSubstr("--thread nobody matches no thread"));
  for (const std::string format : {"text", "json", "html", "sarif", "suppressions"}) {
    EXPECT_THAT(text("--kind invalid-free --format " + format),
                AllOf(HasSubstr("free_static"), Not(HasSubstr("free_twice"))))
        << format;
  }
}

TEST_F(ContinuousIntegration, RankFilterRecountsAFinding) {
  record("");
  output_of(R"(rm -r trace; export WHOFREED_RUN=job PMI_SIZE=3
    for rank in 0 1; do PMI_RANK=$rank whofreed record -o trace ./app twice; done
    PMI_RANK=2 whofreed record -o trace ./app twice invalid)");
  EXPECT_THAT(fields("ranks"), UnorderedElementsAre("[0,1,2]", "[2]"));
  EXPECT_THAT(fields("ranks", "--rank 0-1"), ElementsAre("[0,1]"));
  EXPECT_THAT(fields("count", "--rank 0 --rank 1"), ElementsAre("2"));
  EXPECT_THAT(text("--rank 7"), HasSubstr("--rank 7 matches no process"));
}

TEST_F(ContinuousIntegration, SarifPointsIntoTheCheckout) {
  output_of("mkdir .git && mv src 'my src'");
  record("twice leak");
  const nlohmann::json run = sarif("cd 'my src'; ");
  ASSERT_EQ(run.at("results").size(), 2U);
  const nlohmann::json& result = run["results"][0];
  EXPECT_EQ(result["ruleId"], "double-free");
  EXPECT_EQ(result["level"], "error");
  EXPECT_EQ(run["results"][1]["level"], "warning");
  EXPECT_EQ(result["partialFingerprints"]["whofreed/v1"], fields("fingerprint", "--kind double-free").at(0));
  EXPECT_EQ(result["stacks"].size(), 3U);
  const nlohmann::json& place = result["locations"][0]["physicalLocation"];
  EXPECT_EQ(place["artifactLocation"]["uri"], "my%20src/assorted_bugs.c");
  EXPECT_EQ(place["region"]["startLine"].dump() + '\n', output_of("sed -n '/the second free/=' */*.c"));
}

TEST_F(ContinuousIntegration, SarifIsWholeWithoutSymbolsOrFindings) {
  record("twice invalid leak hand-off secret-word", "gcc -s");
  output_of("rm app");
  const nlohmann::json run = sarif();
  EXPECT_EQ(run.at("results").size(), 4U);
  EXPECT_THAT(run["invocations"][0]["toolExecutionNotifications"].dump(), HasSubstr("app is missing"));
  EXPECT_THAT(run.dump(), Not(HasSubstr("secret-word")));
  record("");
  EXPECT_EQ(sarif().at("results"), nlohmann::json::array());
}

}  // namespace
}  // namespace whofreed::e2e
