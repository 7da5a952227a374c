#include "analyzer/findings/group.h"
#include "tests/unit/analyzer/with_findings.h"

namespace whofreed::report {
namespace {

using testing::ElementsAre;
using trace::Kind;
using trace::Role;

class Grouping : public WithFindings {
 protected:
  Finding& double_free(const std::string& again, const std::string& first, const std::string& alloc) {
    return add(Kind::DoubleFree, {{Role::BadFree, again}, {Role::Free, first}, {Role::Alloc, alloc}});
  }

  std::vector<Finding> grouped() {
    std::vector<Finding> occurrences = findings_;
    number_bugs(occurrences);
    return group_findings(std::move(occurrences));
  }

  std::vector<uint64_t> counts() {
    std::vector<uint64_t> counts;
    for (const Finding& bug : grouped()) counts.push_back(bug.count);
    return counts;
  }
};

TEST_F(Grouping, AHelperCalledFromSeveralPlacesIsOneBug) {
  double_free("tidy:3 main:10", "tidy:2 main:10", "main:9");
  double_free("tidy:3 step:5 main:12", "tidy:2 step:5 main:12", "step:4 main:12");
  EXPECT_THAT(counts(), ElementsAre(2));
}

TEST_F(Grouping, AHelperInAStrippedBinaryIsOneBug) {
  double_free(":3 :10 :99", ":2 :10 :99", ":1 :10 :99");
  double_free(":3 :11 :99", ":2 :11 :99", ":1 :11 :99");
  EXPECT_THAT(counts(), ElementsAre(2));
}

TEST_F(Grouping, RecursionDepthDoesNotCount) {
  double_free("walk:3 main:10", "walk:2 main:10", "walk:1 main:10");
  double_free("walk:3 walk:5 walk:6 main:10", "walk:2 walk:5 walk:6 main:10", "walk:1 walk:5 walk:6 main:10");
  double_free("walk:3 walk:5 walk:5 walk:5 main:10", "walk:2 walk:5 ...", "walk:1 walk:5 ...");
  EXPECT_THAT(counts(), ElementsAre(3));
}

TEST_F(Grouping, TwoBugsThroughOneWrapperAreTwo) {
  double_free("put:1 main:11", "put:1 main:10", "get:1 main:9");
  double_free("put:1 main:21", "put:1 main:20", "get:1 main:19");
  add(Kind::Overflow, {{Role::Alloc, "xmalloc:1 main:30"}});
  add(Kind::Overflow, {{Role::Alloc, "xmalloc:1 main:31"}});
  EXPECT_THAT(counts(), ElementsAre(1, 1, 1, 1));
}

TEST_F(Grouping, TwoBugsBelowDeepCommonCodeAreTwo) {
  double_free("a:1 b:1 c:1 d:1 main:11", "a:1 b:1 c:1 d:1 main:10", "make:1 main:9");
  double_free("a:1 b:1 c:1 d:1 main:21", "a:1 b:1 c:1 d:1 main:20", "make:1 main:19");
  EXPECT_THAT(counts(), ElementsAre(1, 1));
}

TEST_F(Grouping, TwoBugsThroughOneContainerAreTwo) {
  const std::string vector = "std::allocator::allocate:1 std::vector::grow:2 std::vector::resize:3 ";
  add(Kind::Overflow, {{Role::Alloc, vector + "main:10"}});
  add(Kind::Overflow, {{Role::Alloc, vector + "main:20"}});
  EXPECT_THAT(counts(), ElementsAre(1, 1));
}

TEST_F(Grouping, RacingFreesThatSwapRolesAreOneBug) {
  double_free("reader:1", "writer:1", "main:1");
  double_free("writer:1", "reader:1", "main:1");
  EXPECT_THAT(counts(), ElementsAre(2));
}

TEST_F(Grouping, WhereBothFreesAreOneLineTheAllocationDecides) {
  double_free("sweep:1 main:9", "sweep:1 main:9", "main:1");
  double_free("sweep:1 main:9", "sweep:1 main:9", "main:2");
  EXPECT_THAT(counts(), ElementsAre(1, 1));
}

TEST_F(Grouping, AnOverflowIsOneBugWhereverItWasNoticed) {
  add(Kind::Overflow, {{Role::Alloc, "copy:1 main:1"}, {Role::Free, "main:5"}, {Role::Neighbour, "main:2"}});
  add(Kind::Overflow, {{Role::Alloc, "copy:1 main:2"}});
  EXPECT_THAT(counts(), ElementsAre(2));
}

TEST_F(Grouping, ALaunchGoesByItsOwnLineAndNotItsKernels) {
  for (const char* line : {"main:10", "main:10", "main:20"})
    add(Kind::GpuError, {{Role::Call, std::string("helper:1 __device_stub__Z4fillPi:2 fill:3 ") + line}});
  EXPECT_THAT(counts(), ElementsAre(2, 1));
}

TEST_F(Grouping, MpisBindingsAreNotTheSiteEvenOfAnInstalledProgram) {
  for (const char* line : {"solve:10@/usr/bin/app", "solve:20@/usr/bin/app"})
    add(Kind::Overflow, {{Role::Call, std::string("mpi_bcast_:1@/opt/lib/libmpi_mpifh.so.40 ") + line}});
  EXPECT_THAT(counts(), ElementsAre(1, 1));
}

TEST_F(Grouping, AStrippedStaticRuntimeDoesNotMergeItsCallers) {
  for (const char* stack : {":1 :2 :3 :10", ":1 :2 :3 :20"})
    add(Kind::Leak, {{Role::Alloc, stack}}).events.front().function = "cuMemAlloc";
  EXPECT_THAT(counts(), ElementsAre(1, 1));
}

TEST_F(Grouping, BugsComeInTheOrderInWhichTheyFirstHappened) {
  for (const uint64_t time : {7, 3, 9, 1, 8, 2, 6, 4, 5, 10})
    add(Kind::Overflow, {{Role::Alloc, "main:" + std::to_string(10 - time / 3)}}).facts.time = time;
  std::vector<uint64_t> times;
  for (const Finding& bug : grouped()) times.push_back(bug.facts.time);
  EXPECT_THAT(times, ElementsAre(1, 3, 6, 9));
  EXPECT_THAT(counts(), ElementsAre(2, 3, 3, 2));
}

TEST_F(Grouping, ProcessesShareABugAndTheEarliestStandsForIt) {
  const Process other;
  double_free("main:3", "main:2", "main:1").facts.time = 2;
  Finding& earlier = double_free("main:3", "main:2", "main:1");
  earlier.process = &other;
  earlier.processes = {&other};
  earlier.count = 4;
  const std::vector<Finding> bugs = grouped();
  ASSERT_THAT(counts(), ElementsAre(5));
  EXPECT_EQ(bugs[0].process, &other);
  EXPECT_EQ(bugs[0].processes.size(), 2U);
}

}  // namespace
}  // namespace whofreed::report
