// Files that no process would have written.
#include <sys/stat.h>

#include "analyzer/pack/symbols_encoding.h"
#include "analyzer/trace/explosive_symbols.h"
#include "analyzer/trace/parse.h"
#include "tests/unit/analyzer/with_json.h"

namespace whofreed::report {
namespace {

using testing::HasSubstr;
using testing::Not;

class Hostile : public WithJson {
 protected:
  static TraceBuilder with_findings_on_one_deep_stack(int findings) {
    TraceBuilder builder = clean_trace();
    const trace::Ref stack = builder.add(trace::Stack{.count = 4096}, std::string(4096 * 8, 'x'));
    const trace::Ref event = builder.add(trace::Event{.stack = stack});
    for (int i = 0; i < findings; ++i) builder.add(trace::Finding{.events = {event}});
    return builder;
  }

  // Each parameter is a pair of the one before.
  static std::string doubling_symbol(int times) {
    std::string symbol = "_Z1f1PIiiE";
    for (const char last : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ").substr(0, times))
      symbol += std::string("S_IS") + last + "_S" + last + "_E";
    return symbol;
  }
};

TEST_F(Hostile, FindingsCannotMultiplyAStackWithoutEnd) {
  add(with_findings_on_one_deep_stack(10));
  EXPECT_THAT(prose(), Not(HasSubstr("too many")));
  add(with_findings_on_one_deep_stack(1000));
  EXPECT_THAT(prose(), HasSubstr("2.wft refers to more than"));
}

TEST_F(Hostile, EmptyRecordsCannotFillTheMemory) {
  TraceBuilder builder = clean_trace();
  const trace::Record empty{sizeof(trace::Record), trace::Type::Finding};
  for (int i = 0; i < 10'000; ++i) builder.add_raw({reinterpret_cast<const char*>(&empty), sizeof(empty)});
  add(builder);
  EXPECT_THAT([&] { report(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("too many for a file of")));
}

TEST_F(Hostile, AProcessCannotCrashAgainAndAgain) {
  add(clean_trace());
  TraceBuilder builder = clean_trace();
  for (int i = 0; i < 17; ++i) builder.add(trace::Finding{.kind = trace::Kind::Crash});
  add(builder);
  EXPECT_THAT(prose(), HasSubstr("2.wft tells of more than 16 crashes"));
}

TEST_F(Hostile, HooksAreMergedAndThenLimited) {
  TraceBuilder builder = clean_trace();
  for (uint64_t i = 0; i < 5000; ++i) builder.add(trace::Hook{.entry = {i % 2}, .calls = 1});
  const FileContents reloaded = parse_file(builder.bytes());
  ASSERT_EQ(reloaded.process->hooks.size(), 2U);
  EXPECT_EQ(reloaded.process->hooks[1].record.calls, 2500U);
  EXPECT_EQ(reloaded.problem, "");
  for (uint64_t i = 0; i < 5000; ++i) builder.add(trace::Hook{.entry = {i}});
  EXPECT_THAT(parse_file(builder.bytes()).problem, HasSubstr("more than 4096 hooked functions"));
}

TEST_F(Hostile, ASymbolThatDoublesItselfIsNotDemangled) {
  EXPECT_FALSE(is_explosive_symbol(doubling_symbol(8)));
  EXPECT_TRUE(is_explosive_symbol(doubling_symbol(14)));
  TraceBuilder builder = clean_trace();
  builder.add(trace::Finding{.kind = trace::Kind::GpuError, .kernel = builder.text(doubling_symbol(36))});
  add(builder);
  EXPECT_THAT(report({"json"}), HasSubstr("a symbol too complex to show"));
}

TEST_F(Hostile, ModulesThatAreNoFilesAreNotOpened) {
  const std::string fifo = folder_ / "fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  for (const std::string& path : {fifo, std::string("/dev/zero"), std::string("/proc/self/status")}) {
    TraceBuilder builder = clean_trace();
    builder.add(trace::Module{.id = 1, .path = builder.text(path)});
    builder.add(trace::Finding{.events = {builder.event(trace::Role::BadFree, "free", 1, 0x10)}});
    write("1.wft", builder.bytes());
    EXPECT_THAT(prose(), HasSubstr(path + " is not a regular file"));
  }
}

TEST_F(Hostile, AHistoryIsOnlyAPlainFileBesideItsTrace) {
  const TraceFile file{write("a.wft", "")};
  write("a.wfh", "history");
  std::filesystem::create_symlink(write("secret", "text"), folder_ / "link.wfh");
  EXPECT_EQ(file.beside("a.wfh").bytes(), "history");
  for (const std::string& name :
       {std::string("secret"), std::string("secret\0.wfh", 11), std::string("link.wfh"),
        std::string("./a.wfh"), (folder_ / "a.wfh").string()})
    EXPECT_THROW(std::ignore = file.beside(name), std::runtime_error) << name;
}

TEST_F(Hostile, SymbolsThatAreCutOffOrPastALimitAreRefused) {
  PackedSymbols symbols;
  std::vector<Frame>& frames = symbols.modules[{"app", "id", 0, 0}].frames[16];
  frames.push_back({.function = "main", .line = 3});
  const std::string whole = encode_symbols(symbols);
  EXPECT_EQ(encode_symbols(decode_symbols(whole)), whole);
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THROW(decode_symbols(whole.substr(0, size)), std::runtime_error);
  frames.resize(kMaxInlinedFrames + 1);
  EXPECT_THROW(decode_symbols(encode_symbols(symbols)), std::runtime_error);
}

}  // namespace
}  // namespace whofreed::report
