// Pools in binaries that have lost their symbols, under a debugger, and with mistaken descriptions.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Pools : public Sandbox {
 protected:
  void SetUp() override { output_of(R"(cp "$PROGRAMS/gcc/slab_freed_twice" app; cp "$SLAB" pools.toml)"); }

  Outcome watch() { return shell("whofreed run -o trace --pools pools.toml ./app"); }

  void expect_found(const Outcome& outcome) {
    const Report json = report();
    ASSERT_THAT(json.problems(), ElementsAre("double-free")) << outcome.err;
    EXPECT_EQ(json.findings[0].fields.at("allocator"), "slab");
  }
};

TEST_F(Pools, AreNamedByASeparateDebugFile) {
  output_of("objcopy --only-keep-debug app app.debug; strip app; objcopy --add-gnu-debuglink=app.debug app");
  const Outcome outcome = watch();
  expect_found(outcome);
  EXPECT_THAT(outcome.err, HasSubstr("serve_request"));
}

TEST_F(Pools, AreNamedByModuleAndOffsetWhenStripped) {
  output_of(R"(
    for function in slab_get slab_put slab_clear; do
      sed -i "s/$function/0x$(nm app | awk -v name=$function '$3 == name { print $1 }')/" pools.toml
    done
    echo 'module = "app"' >>pools.toml
    strip app)");
  expect_found(watch());
}

TEST_F(Pools, AnOffsetInsideAFunctionIsLeftAlone) {
  output_of(R"SH(
    start=0x$(nm app | awk '$3 == "slab_put" { print $1 }')
    sed -i "s/slab_put/$(printf %#x $((start + 1)))/" pools.toml
    echo 'module = "app"' >>pools.toml)SH");
  const Outcome outcome = watch();
  EXPECT_EQ(outcome.out, "ran\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("no function begins there"), HasSubstr("1 alloc")));
}

TEST_F(Pools, AStrippedProgramMatchesNothingAndTheReportSaysSo) {
  output_of("strip app");
  const Outcome outcome = watch();
  EXPECT_EQ(outcome.out, "ran\n");
  EXPECT_THAT(outcome.err, HasSubstr("the description matched nothing"));
}

TEST_F(Pools, AreLookedForOnlyInTheirModules) {
  output_of(R"(echo 'module = "libother.so*"' >>pools.toml)");
  EXPECT_THAT(watch().err, HasSubstr("the description matched nothing"));
}

TEST_F(Pools, AMisspeltFunctionGetsNearNamesAndNoBlameFallsOnTheProgram) {
  output_of("sed -i s/slab_get/slab_gte/ pools.toml");
  EXPECT_THAT(watch().err, HasSubstr("slab_gte matched nothing; near names: slab_get"));
  EXPECT_THAT(report().problems(), IsEmpty());
}

TEST_F(Pools, ReachAChildInAnotherFolder) {
  const Outcome outcome = shell("whofreed run -o trace --pools pools.toml sh -c 'cd / && ~/app; true'");
  expect_found(outcome);
  EXPECT_THAT(outcome.err, Not(HasSubstr("matched nothing")));
}

TEST_F(Pools, NeedNoLauncher) {
  expect_found(shell("WHOFREED_OUTPUT=trace WHOFREED_POOLS=pools.toml LD_PRELOAD=$SHIM ./app"));
}

TEST_F(Pools, AMistakeStopsTheLauncherBeforeTheProgram) {
  output_of("sed -i 's/(pool, ptr)/(pool, pointer)/' pools.toml");
  const Outcome outcome = watch();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("pools.toml:5"), HasSubstr("pointer")));
}

TEST_F(Pools, AMistakeIsNamedWithoutTheLauncherToo) {
  output_of("sed -i s/^reset/rest/ pools.toml");
  EXPECT_THAT(shell("WHOFREED_POOLS=pools.toml LD_PRELOAD=$SHIM ./app").err,
              AllOf(HasSubstr("pools.toml:6"), HasSubstr("unknown key")));
}

TEST_F(Pools, ADebuggerSeesThroughAHook) {
  const std::string session = output_of(R"SH(
    gdb -nx -batch -iex 'set debuginfod enabled off' -ex "set exec-wrapper env LD_PRELOAD=$SHIM WHOFREED_POOLS=pools.toml" \
      -ex 'break serve_request' -ex run -ex 'watch slab.used' -ex continue -ex backtrace -ex delete -ex continue ./app 2>&1)SH");
  EXPECT_THAT(session, ContainsRegex("#[0-9] [^\n]*slab_get.*#[0-9] [^\n]*serve_request.*#[0-9] [^\n]*main"));
  EXPECT_THAT(session, AllOf(HasSubstr("double-free"), HasSubstr("exited normally")));
}

TEST_F(Pools, ABreakpointOnAHookedFunctionStillWorks) {
  const std::string session = output_of(R"SH(
    gdb -nx -batch -iex 'set debuginfod enabled off' -ex "set exec-wrapper env LD_PRELOAD=$SHIM WHOFREED_POOLS=pools.toml" \
      -ex 'break *slab_get' -ex run -ex backtrace -ex continue ./app 2>&1)SH");
  EXPECT_THAT(session, AllOf(HasSubstr("serve_request"), HasSubstr("exited normally")));
}

class InferenceServer : public Sandbox {
 protected:
  void SetUp() override {
    output_of(R"(
      example=$SOURCES/../../examples/inference_server
      g++ -O2 -g -shared -fPIC "$example/buddy_allocator.cpp" -o libpaddle_fluid.so
      g++ -O2 -g -pthread "$example/server.cpp" -L. -lpaddle_fluid -Wl,-rpath,'$ORIGIN' -o server)");
  }

  static void expect_resize_is_shown(const Outcome& outcome, const Finding& handoff) {
    EXPECT_EQ(handoff.kind, "cross-thread-free");
    EXPECT_EQ(handoff.fields.at("allocator"), "paddle-buddy");
    const auto in_resize = testing::Field(&Frame::function, HasSubstr("Tensor::resize"));
    EXPECT_THAT(handoff.event("free").stack, Contains(in_resize));
    EXPECT_THAT(handoff.event("alloc").stack, Contains(in_resize));
    EXPECT_THAT(outcome.err, HasSubstr("pool.Free(data_);"));
  }
};

TEST_F(InferenceServer, CrashesAndTheSharedTensorIsShown) {
  const Outcome outcome = shell("whofreed run -o trace ./server");
  EXPECT_EQ(outcome.status, 134);
  const Report json = report();
  ASSERT_THAT(json.problems(), ElementsAre("crash")) << outcome.err;
  EXPECT_THAT(json.findings[0].event("call").function, HasSubstr("BuddyAllocator::"));
  EXPECT_EQ(json.findings.at(1).fields.at("standing"), "tied");
  expect_resize_is_shown(outcome, json.findings.at(1));
}

TEST_F(InferenceServer, SerialRequestsSucceedAndStillShowIt) {
  const Outcome outcome = shell("whofreed run -o trace ./server --serial");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  expect_resize_is_shown(outcome, report().findings.at(0));
}

}  // namespace
}  // namespace whofreed::e2e
