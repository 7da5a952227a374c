#include "analyzer/trace/endings.h"

#include <unistd.h>

#include <csignal>

#include "analyzer/trace/load.h"
#include "common/destination.h"
#include "tests/unit/analyzer/trace_builder.h"

namespace whofreed::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using trace::End;

class Endings : public WithFolder {
 protected:
  void add(const TraceBuilder& builder) { write(std::to_string(++files_) + ".wft", builder.bytes()); }

  void add_exec(uint32_t pid, uint64_t started_at) {
    TraceBuilder builder;
    add(builder.process(
        {.pid = pid, .started_at = started_at, .end = End::Exec, .exec_target = builder.text("/bin/x")}));
  }

  std::vector<std::string> endings() {
    std::vector<std::string> texts;
    for (const Process& process : load_trace({folder_}, {}).processes)
      texts.push_back(describe(process.ending));
    return texts;
  }

 private:
  int files_ = 0;
};

TEST_F(Endings, TheLaunchTellsHowTheLastImageEnded) {
  add(TraceBuilder().process({.pid = 7, .started_at = 2}));
  add_exec(7, 1);
  add(TraceBuilder().process({.pid = 8, .started_at = 3}));
  add(TraceBuilder().launch({.pid = 7, .end = End::Signal, .end_value = SIGKILL}));
  EXPECT_THAT(endings(), ElementsAre("exec /bin/x", "signal 9 (SIGKILL)", "unknown"));
  report();
  EXPECT_EQ(verdict_, Verdict::Clean);
}

TEST_F(Endings, AProcessRunsOnlyIfItsStartTimeMatches) {
  for (const uint64_t skew : {0, 1}) {
    TraceBuilder builder;
    add(builder.process({.pid = static_cast<uint32_t>(getpid()),
                         .started_at = skew,
                         .start_ticks = start_ticks(getpid()) + skew,
                         .host = builder.text(host_name().view())}));
  }
  EXPECT_THAT(endings(), ElementsAre("running", "unknown"));
  EXPECT_THAT(report(), HasSubstr("no errors so far"));
}

TEST_F(Endings, AFaultThatOnlyTheLaunchSawIsACrash) {
  add(TraceBuilder().process({.pid = 7}));
  add(TraceBuilder().launch({.pid = 7, .end = End::Signal, .end_value = SIGSEGV}));
  EXPECT_THAT(report(), HasSubstr("died of SIGSEGV"));
  EXPECT_EQ(verdict_, Verdict::Errors);
}

TEST_F(Endings, ALaunchWithoutItsProcessWasNotWatched) {
  add(TraceBuilder().launch({.pid = 6, .end = End::Exit}));
  add(clean_trace());
  EXPECT_THAT(report(), HasSubstr("./app (pid 6) left no trace"));
  EXPECT_EQ(verdict_, Verdict::NotWatched);
}

TEST_F(Endings, AProgramThatBecameUnwatchedIsNotClean) {
  add_exec(7, 1);
  EXPECT_THAT(report(), HasSubstr("became /bin/x"));
  EXPECT_EQ(verdict_, Verdict::NotWatched);
}

TEST_F(Endings, AChildThatBecameUnwatchedIsOnlyMentioned) {
  add(clean_trace());
  add_exec(8, 1);
  EXPECT_THAT(report(), HasSubstr("/bin/x, which left no trace"));
  EXPECT_EQ(verdict_, Verdict::Clean);
}

TEST_F(Endings, AProgramWithItsOwnMallocWasNotWatched) {
  add(TraceBuilder().process({.pid = 7, .gaps = trace::kOwnMalloc, .end = End::Exit}));
  EXPECT_THAT(report(), HasSubstr("a malloc of its own"));
  EXPECT_EQ(verdict_, Verdict::NotWatched);
}

TEST_F(Endings, ErrorsComeBeforeNotWatched) {
  add(TraceBuilder().launch({.pid = 6, .end = End::Exit}));
  add(clean_trace().double_free());
  EXPECT_THAT(report(), HasSubstr("left no trace"));
  EXPECT_EQ(verdict_, Verdict::Errors);
}

TEST_F(Endings, ABufferedTraceWithoutAnEndHasLowerBounds) {
  TraceBuilder builder;
  builder.header.buffered = 1;
  add(builder.process({.pid = 7}));
  EXPECT_THAT(report(), HasSubstr("these are lower bounds"));
}

}  // namespace
}  // namespace whofreed::report
