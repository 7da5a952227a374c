#include "analyzer/findings/rank.h"
#include "analyzer/findings/runtime_habits.h"
#include "tests/unit/analyzer/with_findings.h"

namespace whofreed::report {
namespace {

using testing::ElementsAre;
using trace::Kind;
using trace::Role;

class Ranking : public WithFindings {
 protected:
  Finding& handoff(const std::string& alloc, const std::string& free, uint64_t count = 1,
                   uint64_t owner_frees = 0) {
    Finding& finding = add(Kind::CrossThreadFree, {{Role::Free, free}, {Role::Alloc, alloc}});
    finding.events.front().function = "operator delete";
    finding.count = count;
    finding.owner_frees = owner_frees;
    return finding;
  }
};

TEST_F(Ranking, HandoffsGoFromTiedOverUnusualToSteady) {
  handoff("queue:1", "consume:1", 1000, 3);
  handoff("cache:1", "evict:1", 2, 500);
  handoff("job:1", "finish:1", 5);
  add(Kind::WriteAfterFree, {{Role::Free, "finish:1"}, {Role::Alloc, "job:1"}});
  rank_findings(findings_);
  EXPECT_TRUE(findings_[0].is(Kind::WriteAfterFree));
  EXPECT_EQ(findings_[1].standing, Standing::Tied);
  EXPECT_THAT(findings_[1].related, ElementsAre(0));
  EXPECT_EQ(findings_[2].standing, Standing::Unusual);
  EXPECT_EQ(findings_[2].count, 2U);
  EXPECT_EQ(findings_[3].standing, Standing::Steady);
}

TEST_F(Ranking, AHandoffListsTheFirstErrorsOfItsSiteAndCountsTheRest) {
  handoff("job:1", "finish:1");
  for (int line = 1; line <= 130; ++line)
    add(Kind::DoubleFree, {{Role::BadFree, "drop:" + std::to_string(line)}, {Role::Alloc, "job:1"}});
  rank_findings(findings_);
  EXPECT_THAT(findings_.back().related, testing::AllOf(testing::SizeIs(100), testing::Contains(0)));
  EXPECT_EQ(findings_.back().unlisted_errors, 30U);
}

TEST_F(Ranking, ACrashFollowsAndCitesTheDamageInItsProcess) {
  const Process other;
  add(Kind::Crash, {{Role::Call, "main:9"}});
  add(Kind::Overflow, {{Role::Alloc, "main:1"}}).processes = {&other};
  add(Kind::Overflow, {{Role::Alloc, "main:2"}});
  rank_findings(findings_);
  EXPECT_TRUE(findings_[2].is(Kind::Crash));
  EXPECT_THAT(findings_[2].related, ElementsAre(1));
}

TEST_F(Ranking, WhatRuntimesDoForThemselvesIsLeftOut) {
  const std::string routine = ":1@/lib/libstdc++.so.6 :2@/lib/libc.so.6";
  EXPECT_TRUE(is_runtime_habit(handoff("std::thread::thread:1 main:1", routine)));
  EXPECT_TRUE(is_runtime_habit(handoff(":100", routine)));
  EXPECT_TRUE(is_runtime_habit(handoff(":1@/usr/bin/python3", ":2@/usr/bin/python3 :3@/lib/libc.so.6")));
  EXPECT_TRUE(is_runtime_habit(handoff("std::thread::lifecycle::spawn_unchecked:1 main:1", "core::drop:1")));
  EXPECT_TRUE(is_runtime_habit(handoff(":1@/lib64/ld-linux-x86-64.so.2 main:1", "worker:1")));
  EXPECT_TRUE(is_runtime_habit(handoff(":1@/lib/libgomp.so.1 main:1", ":2@/lib/libgomp.so.1")));
}

TEST_F(Ranking, TheProgramsOwnHandoffsStay) {
  EXPECT_FALSE(is_runtime_habit(handoff("main:1", ":1@/lib/libstdc++.so.6 :2@/lib/libc.so.6")));
  EXPECT_FALSE(is_runtime_habit(handoff("strdup:1@/lib/libc.so.6 main:1", "worker:1")));
  EXPECT_FALSE(is_runtime_habit(handoff("Job::Job:1 std::thread::thread:1 main:1", "worker:1")));
}

}  // namespace
}  // namespace whofreed::report
