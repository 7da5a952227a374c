#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "analyzer/render/formats.h"
#include "analyzer/report.h"
#include "analyzer/trace/load.h"
#include "analyzer/trace/parse.h"
#include "tests/unit/analyzer/trace_builder.h"

namespace whofreed::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Loading : public WithFolder {
 protected:
  std::string refusal(const TraceSelection& selection = {}) {
    try {
      load_trace({folder_}, selection);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "accepted";
  }

  void write_two_runs() {
    write("a.wft", clean_trace().bytes());
    TraceBuilder other;
    write("b.wft",
          other.process({.pid = 8, .run = other.text("other"), .launch = other.text("second")}).bytes());
  }
};

// Takes the bytes all the way to both formats.
bool renders(std::string_view bytes) {
  FileContents contents = parse_file(bytes);
  Trace trace;
  if (contents.process) trace.processes.push_back(std::move(*contents.process));
  const Report report(std::move(trace), {});
  Output text;
  Output json;
  render_text(report, {}, text);
  render_json(report, {}, json);
  return text.text().starts_with("whofreed: ") && json.text().ends_with("}\n");
}

TEST_F(Loading, ReadsAPreallocatedFileOnceHoweverOftenItIsNamed) {
  const auto file = write("a.wft", clean_trace().double_free().bytes() + std::string(4096, '\0'));
  const Trace trace = load_trace({folder_, file}, {});
  ASSERT_EQ(trace.processes.size(), 1U);
  EXPECT_THAT(trace.processes[0].command, ElementsAre("./app"));
  EXPECT_EQ(trace.processes[0].findings.at(0).events.size(), 3U);
  EXPECT_THAT(trace.file_problems, ElementsAre());
}

TEST_F(Loading, RefusesWhatIsNoTrace) {
  EXPECT_THAT(refusal(), HasSubstr("holds no trace files"));
  write("a.wft", "#!/bin/sh\n");
  EXPECT_THAT(refusal(), HasSubstr("a.wft is not a whofreed trace"));
  EXPECT_THROW(load_trace({folder_ / "absent"}, {}), std::runtime_error);
}

TEST_F(Loading, RefusesANewerVersion) {
  TraceBuilder builder = clean_trace();
  ++builder.header.version;
  write("a.wft", builder.bytes());
  EXPECT_THAT(refusal(), HasSubstr("use a newer whofreed"));
}

TEST_F(Loading, BadFilesDoNotHideGoodOnes) {
  write("a.wft", "junk");
  write("b.wft", std::string(100, '\0'));
  ASSERT_EQ(mkfifo((folder_ / "c.wft").c_str(), 0600), 0);
  write("d.wft", clean_trace().bytes());
  const Trace trace = load_trace({folder_}, {});
  EXPECT_EQ(trace.processes.size(), 1U);
  EXPECT_THAT(trace.file_problems, ElementsAre(HasSubstr("not a whofreed trace"), HasSubstr("cut off"),
                                               HasSubstr("not a regular file")));
}

TEST_F(Loading, MergesRunsOnlyWhenAsked) {
  write_two_runs();
  EXPECT_THAT(refusal(), HasSubstr("2 runs (other and run)"));
  EXPECT_THAT(refusal({.run = "third"}), HasSubstr("no run 'third', only other and run"));
  EXPECT_EQ(load_trace({folder_}, {.all_runs = true}).processes.size(), 2U);
}

TEST_F(Loading, PicksOneRunOrLaunch) {
  write_two_runs();
  for (const TraceSelection& selection :
       {TraceSelection{.run = "other"}, TraceSelection{.launch = "second"}}) {
    EXPECT_THAT(load_trace({folder_}, selection).processes, ElementsAre(testing::Field(&Process::pid, 8U)));
  }
}

TEST_F(Loading, ManyFilesShowProgressOnlyOnATerminal) {
  for (int i = 0; i < 100; ++i) write(std::to_string(i) + ".wft", clean_trace().bytes());
  testing::internal::CaptureStderr();
  load_trace({folder_}, {});
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_EQ(unlockpt(terminal), 0);
  const int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY | O_NONBLOCK);
  const int saved = dup(STDERR_FILENO);
  unsetenv("TERM");
  dup2(screen, STDERR_FILENO);
  load_trace({folder_}, {});
  dup2(saved, STDERR_FILENO);
  close(screen);
  std::string shown(1024, '\0');
  EXPECT_GT(read(terminal, shown.data(), shown.size()), 0);
  EXPECT_THAT(shown, HasSubstr("\rwhofreed: reading files ["));
  close(saved);
  close(terminal);
}

TEST(Parsing, SkipsUnknownRecordsAndExtendsShortOnes) {
  TraceBuilder builder = clean_trace();
  const auto raw = [](const auto& words) {
    return std::string(reinterpret_cast<const char*>(&words), sizeof(words));
  };
  builder.add_raw(raw(std::array<uint32_t, 4>{16, 999, 1, 2}));
  builder.add_raw(raw(std::array<uint32_t, 4>{16, static_cast<uint32_t>(trace::Type::Thread), 5, 0}));
  const FileContents contents = parse_file(builder.double_free().bytes());
  EXPECT_EQ(contents.problem, "");
  EXPECT_EQ(contents.process->threads.at(1).allocations, 5U);
  EXPECT_EQ(contents.process->threads.at(1).allocated_bytes, 0U);
  EXPECT_EQ(contents.process->findings.size(), 1U);
}

TEST(Parsing, AFileCutOffAtAnyLengthGivesItsWholeFindings) {
  TraceBuilder builder = clean_trace();
  const size_t first_finding_end = builder.double_free().bytes().size();
  const std::string bytes = builder.double_free().bytes();
  for (size_t length = 0; length < bytes.size(); ++length) {
    const std::string start = bytes.substr(0, length);
    const FileContents contents = parse_file(start);
    ASSERT_THAT(contents.problem, HasSubstr("cut off")) << length;
    ASSERT_EQ(contents.process ? contents.process->findings.size() : 0,
              length >= first_finding_end ? 1U : 0U);
    ASSERT_TRUE(renders(start)) << length;
  }
}

TEST(Parsing, DamagedBytesStillGiveAReport) {
  constexpr size_t kMagicAndVersion = 12;
  const std::string whole = clean_trace().double_free().double_free().bytes();
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = whole;
    for (unsigned hits = 1 + random() % 24; hits > 0; --hits) {
      const size_t at = kMagicAndVersion + random() % (bytes.size() - kMagicAndVersion);
      bytes[at] = static_cast<char>(random() % (seed % 2 == 0 ? 256 : 9));
    }
    ASSERT_TRUE(renders(bytes)) << seed;
  }
}

}  // namespace
}  // namespace whofreed::report
