#include "analyzer/report.h"

#include <nlohmann/json.hpp>

#include "analyzer/render/formats.h"
#include "analyzer/report_command.h"
#include "analyzer/trace/load.h"
#include "tests/unit/analyzer/trace_builder.h"

namespace whofreed::report {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using trace::Role;

class Reports : public WithFolder {
 protected:
  json json_report(CrossThread cross_thread = CrossThread::Note) {
    return json::parse(report({"json", cross_thread}));
  }

  void write_handoffs(uint64_t sites) {
    TraceBuilder builder = clean_trace();
    for (uint64_t site = 1; site <= sites; ++site) {
      builder.add(trace::Finding{.kind = trace::Kind::CrossThreadFree,
                                 .severity = trace::Severity::Note,
                                 .count = 100,
                                 .events = {builder.event(Role::Free, "free", 2, 0x10),
                                            builder.event(Role::Alloc, "malloc", 1, 0x100 * site)}});
    }
    write("a.wft", builder.bytes());
  }
};

TEST_F(Reports, ACleanRunSaysWhatItSaw) {
  write("a.wft", clean_trace().bytes());
  const std::string text = report();
  EXPECT_THAT(text, StartsWith("whofreed: no errors in 10 allocations by ./app (pid 7, exit 0)\n"));
  EXPECT_THAT(text, testing::ContainsRegex("thread 1 app +10 +5 +2 +400 B"));
  EXPECT_THAT(text, HasSubstr("Not watched"));
  EXPECT_EQ(verdict_, Verdict::Clean);
}

TEST_F(Reports, TextTellsWhatHappenedBetweenWhichThreads) {
  write("a.wft", clean_trace().double_free().bytes());
  const std::string text = report();
  EXPECT_THAT(text, StartsWith("whofreed: 1 error"));
  EXPECT_THAT(text, HasSubstr("#1 error: double-free at 0x5000, 3 times"));
  EXPECT_THAT(
      text,
      HasSubstr(R"(Thread 2 "worker" freed a block of 64 bytes that thread 1 "app" had already freed.)"));
  EXPECT_THAT(text, HasSubstr("app+0x30"));
  EXPECT_THAT(text, HasSubstr("Usual cause: two threads"));
}

TEST_F(Reports, JsonFollowsTheInterface) {
  write("a.wft", clean_trace().double_free().bytes());
  const json flat = json_report().flatten();
  const json wanted = json::parse(R"({"schema": 1, "verdict": "errors",
    "processes": [{"pid": 7, "rank": null, "command": ["./app"], "end": "exit 0", "allocations": 10, "frees": 5,
      "threads": [{"id": 1, "name": "app", "frees": 5, "live_bytes": 400, "freed_by_others": 2}]}],
    "findings": [{"kind": "double-free", "severity": "error", "count": 3, "ranks": [], "allocator": "heap",
      "address": "0x5000", "size": 64,
      "events": [{"role": "bad-free", "function": "free", "pid": 7, "thread": {"id": 2, "name": "worker"},
        "stack": [{"function": null, "module": "/no/such/app", "offset": "0x30"}]}]}]})")
                          .flatten();
  for (const auto& [path, value] : wanted.items()) EXPECT_EQ(flat.at(path), value) << path;
}

TEST_F(Reports, HostileNamesStayText) {
  write("a.wft", clean_trace().double_free("\x1b[2J\xff\nxxxxxxxxxxxxxxxxxxxx").bytes());
  EXPECT_THAT(report(), testing::AllOf(HasSubstr(R"(\x1b[2J\xff\x0a)"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(json_report()["findings"][0]["events"][0]["thread"]["name"].get<std::string>(),
              StartsWith("\x1b[2J\xef\xbf\xbd\n"));
}

TEST_F(Reports, ColourIsOnlyForADisplayThatWantsIt) {
  write("a.wft", clean_trace().double_free().bytes());
  const Report made(load_trace({folder_}, {}), {});
  Output coloured;
  render_text(made, {.colour = true}, coloured);
  EXPECT_THAT(coloured.text(), HasSubstr("\x1b[1;31m1 error\x1b[0m"));
  EXPECT_THAT(report(), Not(HasSubstr("\x1b")));
}

TEST_F(Reports, CrossThreadFreesAreNotesErrorsOrNothing) {
  write_handoffs(1);
  EXPECT_EQ(json_report()["findings"][0]["severity"], "note");
  EXPECT_EQ(verdict_, Verdict::Clean);
  EXPECT_EQ(json_report(CrossThread::Error)["findings"][0]["severity"], "error");
  EXPECT_EQ(verdict_, Verdict::Errors);
  EXPECT_EQ(json_report(CrossThread::Off)["findings"].size(), 0U);
}

TEST_F(Reports, TextCapsHandoffsAndJsonDoesNot) {
  write_handoffs(30);
  EXPECT_THAT(report(), HasSubstr("... and 22 more"));
  EXPECT_EQ(json_report()["findings"].size(), 30U);
}

TEST_F(Reports, TextStaysShortWithHundredsOfProcessesAndThreads) {
  for (uint32_t pid = 1; pid <= 200; ++pid) {
    TraceBuilder builder;
    builder.process({.pid = pid, .end = trace::End::Exit});
    for (uint32_t id = 1; id <= 200; ++id)
      builder.add(trace::Thread{.allocations = 1, .identity = {.id = id}});
    write(std::to_string(pid) + ".wft", builder.bytes());
  }
  const std::string text = report();
  EXPECT_THAT(text, testing::ContainsRegex("195 more processes +39,000"));
  EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 70);
}

TEST_F(Reports, ACutOffTraceSaysSoInItsVerdict) {
  const std::string bytes = clean_trace().double_free().bytes();
  write("a.wft", bytes.substr(0, bytes.size() - 1));
  EXPECT_THAT(report(), HasSubstr("; the trace is incomplete\n"));
}

TEST_F(Reports, AFailedWriteIsAnError) {
  write("a.wft", clean_trace().bytes());
  std::FILE* full = std::fopen("/dev/full", "w");
  ASSERT_NE(full, nullptr);
  EXPECT_THROW(write_report({folder_}, {}, {}, full), std::system_error);
  std::fclose(full);
}

}  // namespace
}  // namespace whofreed::report
