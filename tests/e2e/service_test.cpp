// Snapshots of a program that goes on running.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr const char* kUndisturbed = "0 signals, 0 interruptions, 1 threads, 0 children\n";

// After this, `tell LETTER` gives the service a command and keeps its answer in $answer.
std::string start_service(const std::string& options, const std::string& manner = "read") {
  return "coproc whofreed record -o trace " + options + " service " + manner + R"(
    pid=$COPROC_PID
    tell() { echo "$1" >&"${COPROC[1]}"; read -r answer <&"${COPROC[0]}"; }
    tell .
  )";
}

class Service : public Sandbox, public testing::WithParamInterface<const char*> {};

TEST_P(Service, IsCheckedWithoutNoticing) {
  EXPECT_EQ(output_of(start_service("", GetParam()) + R"(
    whofreed snapshot $pid > first && whofreed report trace > clean || exit
    tell o; tell w
    whofreed snapshot $pid > second && whofreed snapshot $pid > third || exit
    tell .; echo "$answer"; kill -KILL $pid)"),
            kUndisturbed);
  EXPECT_THAT(output_of("cat third"), HasSubstr("snapshot 3 of process"));
  const Report found = report();
  EXPECT_THAT(found.problems(), UnorderedElementsAre("overflow", "write-after-free"));
  for (const Finding& finding : found.findings) EXPECT_EQ(finding.fields.at("count"), "1");
}

INSTANTIATE_TEST_SUITE_P(Waits, Service, testing::Values("read", "epoll", "sleep", "allocate", "compute"));

TEST_F(Service, IsCheckedRegularlyWhileIdle) {
  EXPECT_EQ(output_of(start_service("--check-every 20ms", "epoll") + R"(
    tell o
    has_error() { ! whofreed report trace > /dev/null; }
    await has_error
    whofreed snapshot $pid > /dev/null || exit
    tell .; echo "$answer"
    checker=$(cat /proc/$pid/task/$pid/children); kill -KILL $pid
    is_gone() { ! grep -qs '^State:.[RS]' /proc/${checker% }/status; }
    [[ -n $checker ]] && await is_gone)"),
            kUndisturbed);
  EXPECT_THAT(report().problems(), ElementsAre("overflow"));
}

TEST_F(Service, GoesOnWhereverItsCheckerIsKilled) {
  // A search for leaks holds the library's lock for most of its time.
  EXPECT_EQ(output_of(start_service("--leaks --check-every 1ms", "allocate") + R"(
    is_gone() { ! grep -qs '^State:.[RSD]' /proc/${checker% }/task/*/status; }
    for turn in {1..10}; do
      whofreed snapshot --timeout 20 $pid > /dev/null
      sleep 0.00$RANDOM
      checker=$(cat /proc/$pid/task/$pid/children); kill -KILL $checker
      await is_gone
      tell g
    done
    echo "$answer")"),
            kUndisturbed);
}

TEST_F(Service, ShowsWhatGrew) {
  const std::string text = output_of(start_service("") + R"(
    tell g; whofreed snapshot $pid; tell g; tell g; whofreed snapshot $pid; whofreed report trace)");
  EXPECT_THAT(text, HasSubstr("cache_entry"));
  EXPECT_THAT(report().problems(), IsEmpty());
}

TEST_F(Service, IsCheckedWhenTerminated) {
  EXPECT_EQ(shell(start_service("--check-every 1h") + "tell o; kill $pid; wait $pid").status, 143);
  EXPECT_THAT(report().problems(), ElementsAre("overflow"));
}

TEST_F(Service, StopsAtASnapshotsErrorIfAsked) {
  output_of(R"(
    whofreed record -o trace --on-error abort --check-every 10ms python3 -c '
import ctypes, time
libc = ctypes.CDLL(None)
libc.malloc.restype = ctypes.c_void_p
ctypes.memset(libc.malloc(24), 1, 25)
time.sleep(20)' || test $? = 134)");
  EXPECT_THAT(report().problems(), ElementsAre("overflow"));
}

TEST_F(Service, GivesItsCheckerNoMorePrivilegesThanItKeeps) {
  if (geteuid() != 0) GTEST_SKIP() << "needs root";
  EXPECT_EQ(output_of(R"(whofreed record -o trace --check-every 1h python3 -c '
import os
os.setuid(65534)
for child in open(f"/proc/self/task/{os.getpid()}/children").read().split():
    print(*[line.split()[1] for line in open(f"/proc/{child}/status") if line.startswith("Uid")])')"),
            "65534\n");
}

TEST_F(Service, SaysWhyThereIsNoSnapshot) {
  const auto expect_refusal = [&](const std::string& script, const std::string& reason) {
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_THAT(outcome.err, HasSubstr(reason));
  };
  expect_refusal("whofreed snapshot $$", "is not watched");
  expect_refusal("true & wait; whofreed snapshot $!", "there is no process");
  expect_refusal("whofreed snapshot app", "PID");
  expect_refusal(start_service("--only other") + "whofreed snapshot $pid", "--only");
  expect_refusal(start_service("") + "rm -r trace; whofreed snapshot $pid", "is gone");
}

}  // namespace
}  // namespace whofreed::e2e
