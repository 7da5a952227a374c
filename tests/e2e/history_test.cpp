// --history, and the commands that read one.
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class History : public Sandbox {
 protected:
  // The words that the program printed.
  std::vector<std::string> record(const std::string& arguments, const std::string& options = "--history") {
    std::istringstream printed(
        output_of("whofreed record -o trace --pools $SLAB " + options + " makes_history " + arguments));
    return {std::istream_iterator<std::string>(printed), {}};
  }

  nlohmann::json json_of(const std::string& command) { return nlohmann::json::parse(shell(command).out); }
  nlohmann::json whole_report() { return json_of("whofreed report --format json trace"); }
  nlohmann::json stories_of(const std::string& address) {
    return json_of("whofreed history --format json trace " + address).at("processes");
  }

  // Of a trace with one process, which must have lost none.
  uint64_t event_count() {
    const nlohmann::json report = whole_report();
    const nlohmann::json& history = report.at("history").at("processes").at(0);
    EXPECT_EQ(history.at("complete"), true) << report.at("notices");
    return history.at("events");
  }

  void expect_refusal(const std::string& script, const std::string& reason) {
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_THAT(outcome.err, HasSubstr(reason));
  }
};

TEST_F(History, HasEveryCallAsTheProgramMadeIt) {
  const std::vector<std::string> made = record("shapes 1000");
  const nlohmann::json timeline = json_of("whofreed timeline trace");
  std::vector<std::string> found;
  for (const nlohmann::json& item : timeline.at("traceEvents")) {
    const nlohmann::json& details = item.at("args");
    if (!details.contains("site")) continue;
    EXPECT_THAT(details.at("site").get<std::string>(),
                HasSubstr(item.at("cat") == "alloc" ? "allocate_by" : "every_shape"));
    found.insert(found.end(), {item.at("cat"), details.at("address"), details.at("size").dump()});
  }
  EXPECT_GT(made.size(), 3 * 1500U);
  EXPECT_TRUE(found == made);
}

TEST_F(History, OrdersTheLivesOfAnAddressAcrossThreads) {
  const std::vector<std::string> printed = record("shared 100");
  const nlohmann::json lives = stories_of(printed.at(0)).at(0).at("lives");
  ASSERT_EQ(lives.size(), 400U);
  for (size_t index = 0; index < lives.size(); ++index) {
    ASSERT_EQ(lives[index].at("alloc").at("thread").at("name"), printed.at(index + 1));
    ASSERT_EQ(lives[index].at("free").at("thread").at("name"), printed.at(index + 1));
  }
  const nlohmann::json counters = whole_report().at("processes").at(0);
  EXPECT_EQ(event_count(), counters.at("allocations").get<uint64_t>() + counters.at("frees").get<uint64_t>());
}

TEST_F(History, LosesNothingToAKill) {
  const uint64_t returned = std::stoull(output_of(R"(
    whofreed record -o trace --history makes_history killed 100000 || (($? == 137))
    od -An -td8 returned)"));
  EXPECT_GE(returned, 100000U);
  EXPECT_GE(event_count(), returned);
}

TEST_F(History, HasTheCallsOfSignalHandlers) {
  const uint64_t calls = std::stoull(record("interrupted 50").at(0));
  EXPECT_EQ(event_count(), calls);
}

TEST_F(History, LeavesTheRegistersOfAPoolsCallerAlone) {
  output_of(R"-(
    printf '%s\n' '[[pool]]' 'name = "lean"' 'alloc = "lean_get(size)"' 'free = "lean_put(ptr)"' > lean.toml
    whofreed record -o trace --history --pools lean.toml caller_keeps_scratch_registers)-");
  EXPECT_THAT(output_of("whofreed timeline trace"), HasSubstr(R"("allocator":"lean")"));
}

TEST_F(History, IsWholeWhereFilesAreNotMapped) {
  const std::string on_ramfs =
      "mkdir -p ram; unshare --map-root-user --mount sh -ec 'mount -t ramfs none ram; ";
  if (shell(on_ramfs + "'").status != 0) GTEST_SKIP() << "cannot mount a file system";
  output_of(on_ramfs + "whofreed record -o ram/trace --history makes_history long 40000; cp -r ram/trace .'");
  EXPECT_GT(event_count(), 80000U);
}

TEST_F(History, KeepsItsNewestPartUnderALimit) {
  const std::vector<std::string> blocks = record("long 200000", "--history-limit 1M");
  EXPECT_LE(std::stoul(output_of("stat -c %s trace/*.wfh")), 1U << 20);
  const nlohmann::json history = whole_report().at("history");
  EXPECT_EQ(history.at("processes").at(0).at("trimmed"), true);
  EXPECT_EQ(history.at("processes").at(0).at("complete"), true);
  EXPECT_LT(history.at("processes").at(0).at("events"), 400000);
  // The first block still counts, though its allocation is gone.
  EXPECT_NEAR(history.at("allocators").at(0).at("peak_bytes"), 3 << 20, 4096);
  EXPECT_EQ(stories_of(blocks.at(1)).at(0).at("lives").back().at("size"), 2 << 20);
  const Outcome oldest = shell("whofreed history trace " + blocks.at(0));
  EXPECT_EQ(oldest.status, 1);
  EXPECT_THAT(oldest.out, HasSubstr("the history is not whole"));
}

TEST_F(History, SaysWhenItCouldNotBeWritten) {
  output_of("ulimit -f 200; whofreed record -o trace --history makes_history long 200000");
  EXPECT_EQ(whole_report().at("history").at("processes").at(0).at("complete"), false);
  EXPECT_THAT(output_of("whofreed report trace"), HasSubstr("part of the history"));
}

TEST_F(History, FollowsFailedCallsForksAndResets) {
  const std::vector<std::string> blocks = record("ends");
  const nlohmann::json kept = stories_of(blocks.at(0));
  ASSERT_EQ(kept.size(), 2U);
  EXPECT_EQ(kept[0].at("lives").at(0).at("failed_free").at("function"), "realloc");
  EXPECT_EQ(kept[0].at("lives").at(0).at("fate"), "live");
  EXPECT_EQ(kept[1].at("lives").at(0).at("alloc"), nullptr);
  EXPECT_EQ(kept[1].at("lives").at(0).at("fate"), "freed");

  const nlohmann::json nested = stories_of(blocks.at(1)).at(0).at("lives");
  std::vector<std::string> lives;
  for (const nlohmann::json& life : nested) {
    lives.push_back(life.at("allocator").get<std::string>() + ' ' + life.at("fate").get<std::string>() + ' ' +
                    life.at("free").at("function").get<std::string>());
  }
  EXPECT_THAT(lives,
              ElementsAre("heap freed free", "slab ended-in-bulk slab_clear", "slab ended-in-bulk free"));
}

TEST_F(History, GivesAFindingItsStory) {
  const Outcome run = shell("whofreed run -o trace --history --pools $SLAB stale_free_of_reused_slot");
  EXPECT_THAT(run.err, HasSubstr("had 2 lives up to this"));
  const nlohmann::json finding = whole_report().at("findings").at(0);
  EXPECT_EQ(finding.at("story").at("lives").size(), 2U);
  EXPECT_THAT(output_of("whofreed history trace " + finding.at("address").get<std::string>()),
              HasSubstr("double-free was recorded"));
}

TEST_F(History, IsReadWhileItsProgramRuns) {
  EXPECT_THAT(output_of(R"(
    coproc whofreed record -o trace --history service read
    echo g >&"${COPROC[1]}"; read -r <&"${COPROC[0]}"
    whofreed timeline trace)"),
              HasSubstr("cache_entry"));
}

TEST_F(History, ShowsProgressOnlyOnATerminal) {
  output_of("whofreed record -o trace --history bash -c 'for _ in {1..100}; do (:); done'");
  EXPECT_THAT(output_of("on_terminal 'whofreed report trace'"), HasSubstr("reading histories ["));
  EXPECT_THAT(shell("whofreed report trace").err, IsEmpty());
}

TEST_F(History, TellsOfItsDamageAndSparesTheReport) {
  const std::string address = record("long 20000").at(0);
  output_of("truncate -s 30000 trace/*.wfh");
  EXPECT_THAT(output_of("whofreed history trace " + address), HasSubstr("events are missing"));
  EXPECT_EQ(whole_report().at("complete"), false);
  output_of("rm trace/*.wfh");
  EXPECT_THAT(output_of("whofreed report trace"), HasSubstr("the trace is incomplete"));
  expect_refusal("whofreed history trace " + address, "cannot be read");
}

TEST_F(History, SaysWhatIsWrongWithACommand) {
  record("ends", "");
  expect_refusal("whofreed history trace 0x10", "record it with --history");
  expect_refusal("whofreed history trace", "name a trace and an address");
  expect_refusal("whofreed history trace block", "is not an address");
  expect_refusal("whofreed history --rank 3 trace 0x10", "none of the ranks 3");
  expect_refusal("whofreed timeline -o no/such/file trace", "cannot write the timeline to no/such/file");
  EXPECT_EQ(output_of("umask 0; whofreed timeline -o made trace; stat -c %a made"), "600\n");
  expect_refusal("whofreed timeline trace > /dev/full", "cannot write the timeline");
  expect_refusal("whofreed record --history-limit 10K true", "1M or more");
  EXPECT_THAT(shell("on_terminal 'whofreed timeline trace'").out, HasSubstr("add -o"));
  EXPECT_THAT(shell("whofreed timeline trace").err, HasSubstr("record with --history"));
}

}  // namespace
}  // namespace whofreed::e2e
