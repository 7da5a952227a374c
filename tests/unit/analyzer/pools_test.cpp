#include <nlohmann/json.hpp>
#include <sstream>

#include "analyzer/report_command.h"
#include "tests/unit/analyzer/trace_builder.h"

namespace whofreed::report {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using trace::Detail;
using trace::HookState;
using trace::Kind;
using trace::PoolRole;
using trace::Role;

class PoolReports : public WithFolder {
 protected:
  PoolReports() {
    builder_.add(trace::Module{.id = 1, .path = builder_.text("/no/such/app"), .bias = 0x1000});
  }

  static void add_hook(TraceBuilder& builder, std::string_view pool, std::string_view function,
                       trace::Hook hook) {
    hook.pool = builder.text(pool);
    hook.function = builder.text(function);
    builder.add(hook);
  }

  void add_handoff(std::string_view pool, uint64_t site, uint64_t order) {
    builder_.add(trace::Finding{.kind = Kind::CrossThreadFree,
                                .severity = trace::Severity::Note,
                                .count = 100,
                                .allocator = builder_.text(pool),
                                .events = {builder_.event(Role::Free, "give", 2, 0x1010),
                                           builder_.event(Role::Alloc, "take", 1, 0x1000 + site)},
                                .latest_owner = 4,
                                .latest_freer = 5,
                                .latest_address = 0x5000 - site,
                                .latest_order = order});
  }

  void add_bad_free(trace::Finding finding) {
    finding.allocator = builder_.text("arena");
    finding.events[0] = builder_.event(Role::BadFree, "_ZN5Arena4giveEPv", 1, 0x1030);
    finding.events[1] = builder_.event(Role::Alloc, "take", 1, 0x1010);
    builder_.add(finding);
  }

  // The text report on one line.
  std::string prose() {
    write("a.wft", builder_.bytes());
    std::istringstream words(report());
    std::string line;
    for (std::string word; words >> word;) line += word + ' ';
    return line;
  }

  json json_report() {
    write("a.wft", builder_.bytes());
    return json::parse(report({"json"}));
  }

  TraceBuilder builder_ = clean_trace();
};

TEST_F(PoolReports, AFailedCallLeadsToItsPoolsLatestHandoffs) {
  add_handoff("arena", 0x100, 1);
  add_handoff("other", 0x200, 9);
  add_handoff("arena", 0x80, 7);
  builder_.add(trace::Finding{
      .kind = Kind::Crash,
      .allocator = builder_.text("arena"),
      .block = 0x5000,
      .size = 64,
      .signal = 6,
      .events = {builder_.event(Role::Call, "give", 2, 0x1030), builder_.event(Role::Fault, "", 2, 0x1040)},
      .call_state = trace::CallState::Threw});
  const std::string text = prose();
  EXPECT_THAT(
      text, HasSubstr(R"(called give of the pool "arena" on a block of 64 bytes at 0x5000. The call threw)"));
  EXPECT_THAT(text, HasSubstr("Start with the latest: see #2 and #3."));
  EXPECT_THAT(text, HasSubstr("thread 5 freed thread 4's block at 0x4f80, 128 B before the failed call's"));

  const json findings = json_report()["findings"];
  EXPECT_EQ(findings[0]["related"], json({1, 2}));
  EXPECT_EQ(findings[1]["before_crash"]["address"], "0x4f80");
  EXPECT_EQ(findings[2]["standing"], "tied");
  EXPECT_EQ(findings[3]["standing"], "steady");
}

TEST_F(PoolReports, AWrongInstanceNamesBoth) {
  add_bad_free({.kind = Kind::MismatchedFree,
                .detail = Detail::WrongInstance,
                .size = 8,
                .given = 0xb0,
                .expected = 0xa0});
  EXPECT_THAT(
      prose(),
      HasSubstr(R"(used Arena::give on a block of 8 bytes that it got from take of the pool "arena". )"
                "The block belongs to the instance at 0xa0, but went to the one at 0xb0."));
}

TEST_F(PoolReports, ANoteSaysWhyItIsNoError) {
  add_bad_free({.kind = Kind::DoubleFree, .severity = trace::Severity::Note});
  EXPECT_THAT(prose(), HasSubstr("only a note: some of this allocator's calls bypass its hooks"));
  EXPECT_EQ(verdict_, Verdict::Clean);
}

TEST_F(PoolReports, CallsAreSummedAndAMatchInAnyProcessCounts) {
  TraceBuilder child;
  child.process({.pid = 8, .end = trace::End::Exit});
  for (TraceBuilder* builder : {&builder_, &child}) {
    add_hook(*builder, "arena", "take", {.state = HookState::Wanted});
    add_hook(*builder, "arena", "clear", {.role = PoolRole::Reset, .state = HookState::Wanted});
    add_hook(*builder, "arena", "give",
             {.role = PoolRole::Free, .state = HookState::Hooked, .calls = 3, .unknown_frees = 1});
  }
  add_hook(child, "arena", "take", {.state = HookState::Hooked, .calls = 1000});
  add_hook(child, "idle-default", "get", {.state = HookState::Hooked});
  write("b.wft", child.bytes());

  const std::string text = prose();
  EXPECT_THAT(text,
              HasSubstr("arena: 1,006 calls (1,000 allocs and 6 frees) - 2 frees with no allocation seen"));
  EXPECT_THAT(text, HasSubstr("clear matched nothing"));
  EXPECT_THAT(text, Not(HasSubstr("take matched nothing")));
  EXPECT_EQ(json_report()["pools"].size(), 1);
}

TEST_F(PoolReports, ARefusedFunctionIsNamedWithItsReason) {
  add_hook(builder_, "arena", "take",
           {.reason = builder_.text("too short"),
            .state = HookState::Refused,
            .entry = trace::Frame::of(1, 0x1100)});
  EXPECT_THAT(prose(), HasSubstr("take in app was left alone: too short"));
}

TEST_F(PoolReports, AProgramWhoseOwnMallocIsHookedWasWatched) {
  builder_ = {};
  builder_.process(
      {.pid = 7, .launch = builder_.text("launch"), .gaps = trace::kOwnMalloc, .end = trace::End::Exit});
  add_hook(builder_, "own-malloc", "malloc", {.state = HookState::Hooked});
  EXPECT_THAT(prose(), Not(HasSubstr("could not be hooked")));
  EXPECT_EQ(verdict_, Verdict::Clean);
}

TEST_F(PoolReports, AStackOfRuntimeFramesBlamesNone) {
  builder_ = clean_trace().double_free();
  builder_.add(trace::Module{.id = 1, .path = builder_.text("/no/such/libstdc++.so.6"), .bias = 0x1000});
  const std::string text = prose();
  EXPECT_THAT(text, HasSubstr("libstdc++.so.6+0x30 (a function of the program that ended in this call"));
  EXPECT_THAT(text, Not(HasSubstr("> ")));
}

}  // namespace
}  // namespace whofreed::report
