#include "analyzer/history/lookup.h"
#include "analyzer/timeline/timeline.h"
#include "analyzer/trace/load.h"
#include "tests/unit/analyzer/history_builder.h"
#include "tests/unit/analyzer/with_json.h"

namespace whofreed::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Histories : public WithJson {
 protected:
  static constexpr auto kAlloc = BlockChange::Alloc;
  static constexpr auto kFree = BlockChange::Free;
  static constexpr uint64_t kBlock = 0x5000;

  // The trace of a process whose history is PID.wfh.
  static TraceBuilder trace_of(uint32_t pid = 7, int rank = -1) {
    TraceBuilder builder;
    builder.process({.pid = pid,
                     .rank = rank,
                     .end = trace::End::Exit,
                     .history = builder.text(std::to_string(pid) + ".wfh")});
    return builder;
  }

  void write_history(const HistoryBuilder& history) {
    write(std::to_string(history.header.pid) + ".wfh", history.bytes());
  }

  void add_process(const HistoryBuilder& history, int rank = -1) {
    add(trace_of(history.header.pid, rank));
    write_history(history);
  }

  // Each lasts from 10 N to 10 N + 5.
  static HistoryBuilder lives_in_a_row(uint64_t count) {
    HistoryBuilder::Chunk chunk;
    for (uint64_t life = 1; life <= count; ++life) {
      chunk.changes.push_back({10 * life, kAlloc, kBlock, life});
      chunk.changes.push_back({10 * life + 5, kFree, kBlock, life});
    }
    return HistoryBuilder().add(chunk);
  }

  // "SIZE FATE ALLOCATING-THREAD" for each.
  std::vector<std::string> lives_of(uint64_t address, size_t last = 0) {
    const Trace trace = load_trace({folder_}, {});
    Output out;
    Lookup(trace, choose_processes(trace, {}), address, last, {}).write_json(out);
    const auto answer = nlohmann::json::parse(out.text());
    std::vector<std::string> lives;
    for (const auto& process : answer.at("processes")) {
      for (const auto& life : process.at("lives")) {
        lives.push_back(life.at("size").dump() + ' ' + life.at("fate").get<std::string>() + ' ' +
                        (life.at("alloc").is_null() ? "?" : life.at("alloc").at("thread").at("id").dump()));
      }
    }
    return lives;
  }

  nlohmann::json timeline(size_t budget) {
    Report whole(load_trace({folder_}, {}), {.reads_history = false});
    Output out;
    write_timeline(whole, choose_processes(whole.trace(), {}), budget, out);
    return nlohmann::json::parse(out.text());
  }

  // The values of one argument, in the items that have it.
  static std::vector<nlohmann::json> values_of(const nlohmann::json& timeline, const std::string& key) {
    std::vector<nlohmann::json> values;
    for (const auto& item : timeline.at("traceEvents")) {
      if (item.at("args").contains(key)) values.push_back(item.at("args").at(key));
    }
    return values;
  }

  // Reads all of 7.wfh, as cheaply as a test may a thousand times. False if it is refused or has gaps.
  static bool reads_whole(const Process& process) try {
    HistoryReader reader(process);
    MemoryWatcher memory(reader, 4);
    Lives lives(kBlock, 2);
    AddressWatcher watcher({&lives});
    for (BlockEvent event; reader.next(event); watcher.see(event)) memory.see(event);
    Symbolizer symbolizer;
    tell_stories({&lives}, process, reader, symbolizer);
    memory.finish();
    return !reader.span().has_gaps;
  } catch (const std::runtime_error&) {
    return false;
  }
};

TEST_F(Histories, WritersAreMergedByTime) {
  add_process(HistoryBuilder()
                  .add({.writer = 1, .changes = {{20, kFree, kBlock, 8}, {30, kAlloc, kBlock, 16}}})
                  .add({.sequence = 1, .heap_balance = 8, .changes = {{40, kFree, kBlock, 16}}})
                  .add({.writer = 2, .changes = {{50, kAlloc, kBlock, 4}}})
                  .add({.changes = {{10, kAlloc, kBlock, 8}}}));
  EXPECT_THAT(lives_of(kBlock), ElementsAre("8 freed 1", "16 freed 2", "4 live 3"));
  EXPECT_THAT(lives_of(kBlock, 1), ElementsAre("4 live 3"));
  expect_json(
      R"({"complete": true, "history": {"allocators": [{"name": "heap", "peak_bytes": 16, "peak_at": 30}],
                                                "processes": [{"events": 5, "from": 0, "to": 50}]}})");
}

TEST_F(Histories, AnAddressBelongsToEveryBlockAroundIt) {
  add_process(HistoryBuilder().add({.changes = {{1, kAlloc, kBlock - 0x4000, 0x8000},
                                                {2, kAlloc, kBlock - 1000, 1001, "pool"},
                                                {3, kFree, kBlock - 1000, 1001, "pool"},
                                                {4, kAlloc, kBlock - 16, 16, "pool"},
                                                {5, kAlloc, kBlock + 1, 16, "pool"},
                                                {6, kAlloc, kBlock, 0, "pool"}}}));
  EXPECT_THAT(lives_of(kBlock), ElementsAre("32768 live 1", "1001 freed 1", "0 live 1"));
  EXPECT_THAT(lives_of(kBlock + 0x4000), ElementsAre());
}

TEST_F(Histories, ABlockUnderALaterOneHasEndedUnseen) {
  add_process(HistoryBuilder().add({.changes = {{1, kAlloc, kBlock, 8}, {2, kAlloc, kBlock, 8}}}));
  EXPECT_THAT(lives_of(kBlock), ElementsAre("8 ended-unseen 1", "8 live 1"));
}

TEST_F(Histories, AStoryEndsAtItsFinding) {
  TraceBuilder builder = trace_of();
  builder.add(trace::Finding{.time = 127, .address = kBlock, .block = kBlock});
  add(builder);
  write_history(lives_in_a_row(20));
  const nlohmann::json story = json_report()["findings"][0]["story"];
  EXPECT_EQ(story["life_count"], 12);
  EXPECT_EQ(story["later_lives"], 8);
  EXPECT_EQ(story["lives"].front()["number"], 5);
  EXPECT_EQ(story["lives"].back()["free"]["time"], 125);
  EXPECT_THAT(prose(), HasSubstr("`whofreed history TRACE 0x5000` tells the others"));
}

TEST_F(Histories, APointerOfAnotherRankGainsItsAllocationWhateverRanksAreShown) {
  TraceBuilder owner = trace_of(7, 0);
  owner.add(trace::HeapRanges{.ranges = {{{kBlock, kBlock + 100}}}});
  add(owner);
  write_history(lives_in_a_row(20));
  TraceBuilder freer = trace_of(8, 1);
  freer.add(trace::Finding{.kind = trace::Kind::InvalidFree,
                           .where = trace::Where::Unmapped,
                           .time = 122,
                           .address = kBlock + 2,
                           .events = {freer.event(trace::Role::BadFree, "free", 1, 0x10)}});
  add(freer);
  HistoryBuilder empty;
  empty.header.pid = 8;
  write_history(empty.add({}));
  EXPECT_THAT(prose(), HasSubstr("2 bytes into a block of 12 bytes that thread 1 of rank 0 allocated"));
  const auto json = nlohmann::json::parse(report({.format = "json", .filters = {.ranks = "1"}}));
  EXPECT_EQ(json["findings"][0]["events"][1]["rank"], 0);
  EXPECT_EQ(json["findings"][0]["events"][1]["function"], "take");
  EXPECT_EQ(json["history"]["processes"].size(), 1U);
}

TEST_F(Histories, TheMemoryOfProcessesAddsUpWhileTheyOverlap) {
  add_process(HistoryBuilder().add({.changes = {{0, kAlloc, kBlock, 100}, {3, kFree, kBlock, 100}}}));
  HistoryBuilder second;
  second.header.pid = 8;
  add_process(second.add({.changes = {{2, kAlloc, kBlock, 20}, {5, kAlloc, 2 * kBlock, 1}}}));
  expect_json(R"({"history": {"interval_ns": 1, "allocators": [
      {"peak_bytes": 100, "live_bytes": [100, 100, 120, 120, 20, 21]}]}})");
}

TEST_F(Histories, ATrimmedOneBeginsWhereEveryWriterIsWhole) {
  HistoryBuilder history;
  history.header.limit = 1 << 20;
  history.add({.changes = {{10, kAlloc, kBlock, 8}, {60, kAlloc, 2 * kBlock, 2}}});
  add_process(history.add(
      {.writer = 1, .sequence = 9, .time = 50, .heap_balance = 1000, .changes = {{55, kFree, kBlock, 8}}}));
  EXPECT_THAT(lives_of(kBlock), ElementsAre("8 freed ?"));
  expect_json(R"({"complete": true, "history": {"allocators": [{"peak_bytes": 1008}],
                  "processes": [{"from": 50, "events": 2, "trimmed": true, "complete": true}]}})");
}

TEST_F(Histories, ADamagedChunkLosesOnlyItself) {
  add_process(HistoryBuilder()
                  .add({.changes = {{1, kAlloc, kBlock, 8}}})
                  .add_raw({.sequence = 1}, "nonsense", 1)
                  .add({.sequence = 2, .heap_balance = 500, .changes = {{9, kAlloc, 2 * kBlock, 8}}}));
  EXPECT_THAT(prose(), HasSubstr("7.wfh is damaged, so events are missing"));
  expect_json(R"({"complete": false, "history": {"allocators": [{"peak_bytes": 508}],
                                                 "processes": [{"events": 2, "complete": false}]}})");
}

TEST_F(Histories, AWrongFileIsNamedAndLeftOut) {
  add(trace_of());
  const auto notice_for = [&](const history::Header& header) {
    HistoryBuilder history;
    history.header = header;
    write("7.wfh", history.bytes());
    return json_report().at("notices").at(0).get<std::string>();
  };
  EXPECT_THAT(notice_for({.magic = {}}), HasSubstr("is not a whofreed history"));
  EXPECT_THAT(notice_for({.version = 2}), HasSubstr("use a newer whofreed"));
  EXPECT_THAT(notice_for({.pid = 8}), HasSubstr("is the history of another process"));
}

TEST_F(Histories, AbsurdSizesAreRefused) {
  add_process(lives_in_a_row(1));
  std::filesystem::resize_file(folder_ / "7.wfh", history::kMaxFileSize);
  EXPECT_THAT(prose(), HasSubstr("hold no events"));
  std::filesystem::resize_file(folder_ / "7.wfh", history::kMaxFileSize + 1);
  EXPECT_THAT(prose(), HasSubstr("is larger than the limit"));
}

TEST_F(Histories, EveryCutIsNoticedAndNoChangedByteHarms) {
  add(trace_of());
  const Trace trace = load_trace({folder_}, {});
  const std::string sound = lives_in_a_row(2).bytes();
  const auto reads = [&](const std::string& bytes) {
    std::filesystem::remove(folder_ / "7.wfh");
    write("7.wfh", bytes);
    return reads_whole(trace.processes.at(0));
  };
  ASSERT_TRUE(reads(sound));
  const size_t end = sound.find_last_not_of('\0');
  for (size_t length = history::kPage + sizeof(history::ChunkHeader); length <= end; ++length)
    EXPECT_FALSE(reads(sound.substr(0, length))) << length;
  size_t noticed = 0;
  for (size_t place = 0; place <= end;
       place = place + 1 == sizeof(history::Header) ? history::kPage : place + 1) {
    for (const char value : {'\x00', '\x01', '\x7f', '\xff'})
      noticed += reads(std::string(sound).replace(place, 1, 1, value)) ? 0 : 1;
  }
  EXPECT_GT(noticed, 200U);
}

TEST_F(Histories, ASmallTimelineHasEveryEvent) {
  add_process(lives_in_a_row(2));
  const nlohmann::json whole = timeline(kTimelineBudget);
  EXPECT_THAT(values_of(whole, "size"), ElementsAre(1, 1, 2, 2));
  // The last is in the totals of the process.
  EXPECT_THAT(values_of(whole, "live bytes"), ElementsAre(1, 0, 2, 0, 0));
  EXPECT_EQ(whole["otherData"]["thinned"], false);
}

TEST_F(Histories, AHugeTimelineIsThinnedAndSaysSo) {
  add_process(lives_in_a_row(1000));
  const nlohmann::json thin = timeline(100);
  EXPECT_LE(thin["traceEvents"].size(), 100U);
  EXPECT_THAT(values_of(thin, "live bytes"), testing::Contains(1000));
  EXPECT_THAT(values_of(thin, "size"), testing::Contains(1000));
  uint64_t frees = 0;
  for (const nlohmann::json& count : values_of(thin, "frees")) frees += count.get<uint64_t>();
  EXPECT_EQ(frees, 1000U);
  EXPECT_THAT(thin["otherData"]["notices"][0].get<std::string>(), HasSubstr("is thinned"));
}

TEST_F(Histories, RanksWithOnePidGetTracksOfTheirOwn) {
  for (const int rank : {0, 1}) {
    TraceBuilder builder;
    add(builder.process({.pid = 7, .rank = rank, .host = builder.text("node" + std::to_string(rank))}));
  }
  const nlohmann::json whole = timeline(kTimelineBudget);
  std::map<uint32_t, std::string> names;
  for (const auto& item : whole.at("traceEvents")) {
    if (item.at("name") == "process_name") names[item.at("pid")] = item.at("args").at("name");
  }
  EXPECT_THAT(names, ElementsAre(testing::Pair(7, "rank 0: ./app (pid 7) on node0"),
                                 testing::Pair(testing::_, "rank 1: ./app (pid 7) on node1")));
}

}  // namespace
}  // namespace whofreed::report
