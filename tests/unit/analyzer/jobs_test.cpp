#include <csignal>

#include "analyzer/jobs/ranks.h"
#include "tests/unit/analyzer/with_json.h"

namespace whofreed::report {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using trace::Detail;
using trace::End;
using trace::Kind;
using trace::MpiState;
using trace::RankSource;
using trace::Role;

constexpr uint32_t kLauncherPid = 50;
constexpr uint64_t kGiB = uint64_t{1} << 30;

class Jobs : public WithJson {
 protected:
  // One that ends normally. Each rank has its own load address.
  [[nodiscard]] trace::Process rank(int number) const {
    return {.pid = static_cast<uint32_t>(100 + number),
            .parent_pid = kLauncherPid,
            .rank = number,
            .started_at = 1,
            .quarantine_bytes = 1,
            .end = End::Exit,
            .checked = 1,
            .ended_at = 1000,
            .world_size = size_,
            .rank_source = RankSource::Launcher,
            .mpi = MpiState::Finalized};
  }

  [[nodiscard]] trace::Process ended(int number, End end, int value, uint64_t time,
                                     uint32_t sender = kLauncherPid) const {
    trace::Process record = rank(number);
    record.end = end;
    record.end_value = value;
    record.ended_at = time;
    record.end_sender = end == End::Signal ? sender : 0;
    record.mpi = MpiState::Started;
    return record;
  }

  static uint64_t bias(int number) { return 0x100000 * static_cast<uint64_t>(number + 1); }

  static TraceBuilder file(const trace::Process& record, TraceBuilder builder = {}) {
    builder.process(record);
    builder.add(trace::Module{.id = 1, .path = builder.text("/no/such/app"), .bias = bias(record.rank)});
    return builder;
  }

  void add_inside(trace::Process record, std::string_view function) {
    TraceBuilder builder;
    record.last_call = builder.event(Role::Call, function, 1, bias(record.rank) + 0x70);
    add(file(record, builder));
  }

  static void add_buffer(TraceBuilder& builder, int number, trace::Finding finding,
                         std::string_view function = "MPI_Bcast") {
    finding.block = 0x5000;
    finding.address += finding.block;
    finding.events = {builder.event(Role::Call, function, 1, bias(number) + 0x20),
                      builder.event(Role::Alloc, "malloc", 1, bias(number) + 0x10)};
    builder.add(finding);
  }

  static void add_crash(TraceBuilder& builder, int number, int signal, std::string_view function = "") {
    builder.add(
        trace::Finding{.kind = Kind::Crash,
                       .signal = signal,
                       .events = {builder.event(Role::Call, function, 1, bias(number) + 0x90)},
                       .call_state = function.empty() ? trace::CallState::None : trace::CallState::Running});
  }

  void add_request(int number, uint64_t size) {
    TraceBuilder builder = file(rank(number));
    const uint64_t caller = bias(number) + 0x10;
    const bool huge = size >= trace::LargestRequest::kHuge;
    builder.add(trace::LargestRequest{.caller = trace::Frame::of(1, caller),
                                      .size = size,
                                      .event = huge ? builder.event(Role::Alloc, "malloc", 1, caller) : 0});
    add(builder);
  }

  // The rank's heap is the megabyte at (number + 1) GiB.
  void add_wild_free(int number, uint64_t address) {
    TraceBuilder builder = file(rank(number));
    const uint64_t heap = kGiB * static_cast<uint64_t>(number + 1);
    builder.add(trace::HeapRanges{.ranges = {{{heap, heap + 0x100000}}}});
    if (address != 0) {
      builder.add(trace::Finding{.kind = Kind::InvalidFree,
                                 .where = trace::Where::Unmapped,
                                 .address = address,
                                 .events = {builder.event(Role::BadFree, "free", 1, bias(number) + 0x30)}});
    }
    add(builder);
  }

  uint32_t size_ = 3;
};

TEST(Ranks, AreWrittenAsRanges) {
  EXPECT_EQ(describe(Ranks{3}), "rank 3");
  EXPECT_EQ(describe(Ranks{0, 4, 5, 6, 7}), "ranks 0,4-7");
  EXPECT_EQ(describe(Ranks{1, 3, 5, 7, 9, 11, 13, 15, 17}), "9 ranks (1,3,5,7,9,11,13,15,...)");
}

TEST_F(Jobs, OneBugOnManyRanksIsOneFindingInAShortReport) {
  size_ = 300;
  for (int number = 0; number < 300; ++number) {
    TraceBuilder builder = file(rank(number));
    if (number > 0)
      add_buffer(builder, number, {.kind = Kind::Overflow, .detail = Detail::BufferWritten, .given = 48});
    add(builder);
  }
  const std::string text = report();
  EXPECT_THAT(text, StartsWith("whofreed: 1 error in 0 allocations by ./app on 300 ranks\n"));
  EXPECT_THAT(text, HasSubstr("299 times on ranks 1-299"));
  EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 50);
  EXPECT_THAT(prose(), HasSubstr("called MPI_Bcast, which writes 48 bytes into a block of 0 bytes"));
}

TEST_F(Jobs, ACrashComesBeforeTheRanksThatItTookDown) {
  size_ = 5;
  add(file(ended(0, End::Signal, SIGTERM, 30)));
  add(file(ended(1, End::None, 0, 0)));
  TraceBuilder crashed = file(ended(2, End::Signal, SIGSEGV, 10, 0));
  add_crash(crashed, 2, SIGSEGV);
  add(crashed);
  TraceBuilder peer = file(ended(3, End::Signal, SIGABRT, 20, 0));
  add_crash(peer, 3, SIGABRT, "MPI_Recv");
  add(peer);
  add_inside(ended(4, End::Exit, 15, 25), "MPI_Wait");
  expect_json(
      R"j({"findings": [{"kind": "crash", "ranks": [2]}], "jobs": [{"size": 5, "missing": [], "ends": [
    {"ranks": [2], "standing": "first-failure", "end": "signal 11 (SIGSEGV)"},
    {"ranks": [3], "standing": "consequence", "call": {"function": "MPI_Recv"}},
    {"ranks": [4], "standing": "consequence", "end": "exit 15"},
    {"ranks": [0], "standing": "consequence"}, {"ranks": [1], "standing": "consequence", "end": "unknown"}]}]})j");
  EXPECT_THAT(prose(), HasSubstr("First failure: Rank 2 died of SIGSEGV. See #1."));
}

TEST_F(Jobs, MpiAbortShowsItsCallAndALaterCrashStays) {
  add(file(ended(0, End::Signal, SIGTERM, 30)));
  add_inside(ended(1, End::MpiAbort, 3, 10), "MPI_Abort");
  TraceBuilder crashed = file(ended(2, End::Signal, SIGSEGV, 20, 0));
  add_crash(crashed, 2, SIGSEGV);
  add(crashed);
  EXPECT_THAT(prose(), HasSubstr("First failure: Rank 1 called MPI_Abort with error code 3. > ?? app+0x70"));
  expect_json(R"({"findings": [{"kind": "crash"}], "jobs": [{"ends": [{"end": "MPI_Abort 3"},
    {"ranks": [2], "standing": "failure"}, {"ranks": [0], "standing": "consequence"}]}]})");
}

TEST_F(Jobs, ExitWithoutFinalizeIsAFailure) {
  add(file(rank(0)));
  add(file(ended(1, End::Exit, 0, 10)));
  add(file(ended(2, End::Exit, 0, 5)));
  EXPECT_THAT(prose(),
              HasSubstr("Ranks 1-2 exited with status 0 without calling MPI_Finalize, rank 2 first."));
}

TEST_F(Jobs, AStoppedJobBlamesNoRank) {
  add_inside(ended(0, End::Signal, SIGTERM, 10), "MPI_Recv");
  add_inside(ended(1, End::Signal, SIGTERM, 11), "MPI_Recv");
  add_inside(ended(2, End::Exit, 1, 12), "MPI_Send");
  expect_json(R"({"verdict": "clean", "jobs": [{"ends": [{"ranks": [2], "standing": "consequence"},
    {"ranks": [0, 1], "standing": "interrupted", "call": {"function": "MPI_Recv"}}]}]})");
}

TEST_F(Jobs, ARankThatAStrangerKilledFailedFirst) {
  add(file(ended(0, End::Signal, SIGTERM, 20)));
  add(file(ended(1, End::Signal, SIGTERM, 10, 999)));
  add(file(ended(2, End::Signal, SIGTERM, 21)));
  EXPECT_THAT(prose(),
              HasSubstr("First failure: Rank 1 got SIGTERM from pid 999. As a consequence: Ranks 0,2"));
}

TEST_F(Jobs, AWrapperAndItsChildrenAreOneRank) {
  size_ = 1;
  trace::Process wrapper = ended(0, End::Exit, 139, 30);
  wrapper.mpi = MpiState::NotStarted;
  trace::Process helper = wrapper;
  helper.pid = 200, helper.parent_pid = wrapper.pid, helper.started_at = 2, helper.end_value = 1,
  helper.ended_at = 3;
  trace::Process program = ended(0, End::Signal, SIGSEGV, 20, 0);
  program.pid = 201, program.parent_pid = wrapper.pid, program.started_at = 4;
  for (const trace::Process& record : {wrapper, helper, program}) add(file(record));
  expect_json(R"j({"jobs": [{"ends": [{"ranks": [0], "end": "signal 11 (SIGSEGV)"}]}]})j");
}

TEST_F(Jobs, AChildHasTheRankThatItsParentLearnedFromMpi) {
  trace::Process parent = rank(2);
  parent.rank_source = RankSource::Mpi;
  add(file(parent));
  add(TraceBuilder().process({.pid = 200, .parent_pid = parent.pid, .started_at = 2}).double_free());
  TraceBuilder stranger;
  add(stranger.process(
      {.pid = 201, .parent_pid = parent.pid, .started_at = 3, .host = stranger.text("other")}));
  expect_json(R"({"processes": [{"rank": 2}, {"rank": 2}, {"rank": null}], "findings": [{"ranks": [2]}]})");
}

TEST_F(Jobs, AnInnerLaunchersRanksAreAJobOfTheirOwn) {
  size_ = 1;
  add(file(rank(0)));
  for (const int number : {0, 1}) {
    trace::Process worker = rank(number);
    worker.pid += 100, worker.parent_pid = 100, worker.started_at = 2, worker.world_size = 2;
    worker.rank_source = RankSource::InnerLauncher;
    add(file(worker));
  }
  expect_json(R"({"verdict": "clean", "jobs": [{"size": 1, "inner": false}, {"size": 2, "inner": true}]})");
}

TEST_F(Jobs, MissingRanksAreNotCleanButUnchosenOnesAre) {
  size_ = 6;
  const auto add_chosen = [&](int number) {
    TraceBuilder builder;
    trace::Process record = rank(number);
    record.chosen_ranks = builder.text("0,4-5");
    add(file(record, builder));
  };
  add_chosen(0);
  add_chosen(5);
  EXPECT_THAT(report(), StartsWith("whofreed: ranks are missing; no errors"));
  expect_json(R"({"verdict": "not-watched", "jobs": [{"missing": [4], "not_chosen": [1, 2, 3]}]})");
  add_chosen(4);
  expect_json(R"({"verdict": "clean", "jobs": [{"missing": []}]})");
}

TEST_F(Jobs, ALauncherNeedsOnlyItsRanksToBeWatched) {
  size_ = 1;
  add(TraceBuilder().launch({.pid = kLauncherPid, .end = End::Exit, .is_launcher = 1}));
  EXPECT_THAT(prose(), HasSubstr("no rank of ./app (pid 50) left a trace"));
  EXPECT_EQ(verdict_, Verdict::NotWatched);
  add(file(rank(0)));
  expect_json(R"({"verdict": "clean"})");
}

TEST_F(Jobs, ARankThatReportsOnItselfMissesNoOthers) {
  add(file(rank(1)));
  add(TraceBuilder().launch({.pid = rank(1).pid, .end = End::Exit}));
  report({}, {.launch = "launch"});
  EXPECT_EQ(verdict_, Verdict::Clean);
  report();
  EXPECT_EQ(verdict_, Verdict::NotWatched);
}

TEST_F(Jobs, GatheredFoldersAreOneJobAndCopiesCountOnce) {
  for (const char* node : {"node1/trace", "node2"}) std::filesystem::create_directories(folder_ / node);
  write("node1/trace/0.wft", file(rank(0)).bytes());
  write("node1/trace/1.wft", file(rank(1)).bytes());
  write("node2/1.wft", file(rank(1)).double_free().bytes());
  write("node2/2.wft", file(rank(2)).bytes());
  expect_json(
      R"({"processes": [{}, {}, {}], "jobs": [{"missing": []}], "findings": [{"ranks": [1], "count": 3}]})");
}

TEST_F(Jobs, AnOverrunReceiveHidesItsNoteAndItsDamageAndExplainsTheCrash) {
  size_ = 2;
  for (const int number : {0, 1}) {
    TraceBuilder builder = file(rank(number));
    trace::Finding finding{.kind = Kind::Overflow,
                           .severity = trace::Severity::Note,
                           .detail = Detail::BufferPosted,
                           .address = 8,
                           .size = 16,
                           .given = 32};
    add_buffer(builder, number, finding, "MPI_Recv");
    if (number == 1) {
      finding.severity = trace::Severity::Error, finding.detail = Detail::BufferWritten;
      add_buffer(builder, number, finding, "MPI_Recv");
      builder.add(trace::Finding{.kind = Kind::Overflow,
                                 .events = {builder.event(Role::Alloc, "malloc", 1, bias(1) + 0x10)}});
      add_crash(builder, number, SIGSEGV, "MPI_Finalize");
    }
    add(builder);
    if (number == 0) expect_json(R"({"findings": [{"severity": "note", "detail": "buffer-posted"}]})");
  }
  expect_json(
      R"({"findings": [{"detail": "buffer-written", "given": 32, "offset": 8}, {"kind": "crash", "related": [0]}]})");
  EXPECT_THAT(
      prose(),
      HasSubstr(
          "writes 32 bytes at offset 8 of a block of 16 bytes that it allocated: 24 bytes past its end."));
  EXPECT_THAT(prose(), HasSubstr("Usual cause: the damaged memory."));
}

TEST_F(Jobs, ABufferMayStartBeforeItsBlock) {
  TraceBuilder builder = file(rank(0));
  add_buffer(builder, 0,
             {.kind = Kind::Overflow,
              .detail = Detail::BufferRead,
              .address = -uint64_t{8},
              .size = 16,
              .given = 16});
  add(builder);
  EXPECT_THAT(prose(),
              HasSubstr("reads 16 bytes, starting 8 bytes before a block of 16 bytes that it allocated."));
  expect_json(R"({"findings": [{"offset": -8}]})");
}

TEST_F(Jobs, MpisAllocatorIsNoPoolAndNamesItsFree) {
  TraceBuilder builder = file(rank(0));
  builder.add(trace::Finding{.kind = Kind::MismatchedFree,
                             .detail = Detail::WrongAllocator,
                             .allocator = builder.text("mpi"),
                             .events = {builder.event(Role::BadFree, "free", 1, 0x20),
                                        builder.event(Role::Alloc, "MPI_Alloc_mem", 1, 0x10)}});
  add(builder);
  EXPECT_THAT(prose(), testing::AllOf(HasSubstr("must go to MPI_Free_mem"), Not(HasSubstr("the pool"))));
}

TEST_F(Jobs, AHugeBlockOnSomeRanksAndATinyOneOnOthersIsANote) {
  add_request(1, 2 * kGiB);
  add_request(2, 8 * kGiB);
  add_request(0, kGiB / 32);
  expect_json(R"({"findings": []})");
  size_ = 4;
  add_request(3, 48);
  EXPECT_THAT(prose(),
              HasSubstr("2.0 GiB to 8.0 GiB on ranks 1-2, 32.0 MiB on rank 0 and 48 bytes on rank 3"));
  expect_json(R"({"findings": [{"kind": "uneven-size", "severity": "note", "ranks": [0, 1, 2, 3],
    "sizes": [{"ranks": [1, 2]}, {"ranks": [0]}, {"ranks": [3], "largest": 48}]}]})");
}

TEST_F(Jobs, APointerIntoAnotherRanksHeapNamesThatRank) {
  add_wild_free(1, 2 * kGiB + 64);
  add_wild_free(0, 0);
  expect_json(R"({"findings": [{"where": "unmapped"}]})");
  add_wild_free(2, kGiB + 64);
  expect_json(R"({"findings": [{"where": "other-rank", "owner_ranks": [0], "ranks": [1, 2]}]})");
  EXPECT_THAT(prose(), HasSubstr("into the heap of rank 0"));
}

TEST_F(Jobs, WhatMpiHandsBetweenItsOwnThreadsIsLeftOut) {
  TraceBuilder builder = file(rank(0));
  builder.add(trace::Module{.id = 2, .path = builder.text("/opt/lib/libevent_core-2.1.so.7")});
  builder.add(trace::Module{.id = 3, .path = builder.text("/opt/lib/libpmix.so.2")});
  const auto add_handoff = [&](uint32_t caller) {
    const std::array frames{trace::Frame::of(2, 0x10), trace::Frame::of(caller, 0x20),
                            trace::Frame::of(3, 0x30)};
    const trace::Ref stack =
        builder.add(trace::Stack{.count = 3}, {reinterpret_cast<const char*>(frames.data()), sizeof(frames)});
    builder.add(trace::Finding{.kind = Kind::CrossThreadFree,
                               .severity = trace::Severity::Note,
                               .count = caller,
                               .events = {builder.add(trace::Event{.role = Role::Free, .stack = stack}),
                                          builder.add(trace::Event{.role = Role::Alloc, .stack = stack})}});
  };
  add_handoff(3);
  add_handoff(1);  // from the program's own callback
  add(builder);
  expect_json(R"({"findings": [{"count": 1}]})");
}

TEST_F(Jobs, ATraceFromBeforeRanksAndGpusOpensWhole) {
  const auto shortened = [](auto record, uint32_t size) {
    record.record = {size, decltype(record)::kType};
    return std::string(reinterpret_cast<const char*>(&record), size);
  };
  TraceBuilder builder;
  builder.add_raw(shortened(trace::Process{.pid = 7, .end = End::Exit, .end_value = 3}, 96));
  builder.add_raw(shortened(
      trace::Finding{.count = 2, .size = 64, .events = {builder.event(Role::Alloc, "malloc", 1, 0x10)}},
      168));
  builder.add(trace::Thread{.allocations = 5, .identity = {.id = 1}});
  add(builder);
  expect_json(
      R"({"complete": true, "jobs": [], "gpu": null, "processes": [{"end": "exit 3", "rank": null, "allocations": 5}],
    "findings": [{"kind": "double-free", "count": 2, "size": 64, "device": "absent"}]})");
}

}  // namespace
}  // namespace whofreed::report
