#include "analyzer/regular_file.h"
#include "analyzer/symbols/source_files.h"
#include "tests/unit/analyzer/trace_builder.h"

namespace whofreed::report {
namespace {

class SourceLines : public WithFolder {
 protected:
  // `age` is how long before the build the file was written.
  Frame quoted(std::string_view text, int line, int64_t age = 0) {
    Frame frame{.file = write("a.c", text), .line = line};
    const SymbolSearch search;
    SourceFiles(search).complete(frame, {RegularFile(frame.file).modified_at() + age});
    return frame;
  }
};

TEST_F(SourceLines, AreTheSameHoweverTheFileWasSaved) {
  for (const char* text : {"free(p);\nint a;",
                           "\xef\xbb\xbf"
                           "free(p);\r\nint a;\r\n",
                           "\tfree(p);  \r\tint a;\r"}) {
    const Frame frame = quoted(text, 1);
    EXPECT_EQ(frame.source, "free(p);");
    EXPECT_THAT(frame.context, testing::ElementsAre("free(p);", "int a;"));
  }
}

TEST_F(SourceLines, ComeWithTwoOnEachSideAndKeepTheirShape) {
  const Frame frame = quoted("one\n\tif (p) {\n\n\t\tfree(p);\n    }\n\treturn;\nseven\n", 4);
  EXPECT_EQ(frame.context_start, 2);
  EXPECT_THAT(frame.context, testing::ElementsAre("if (p) {", "", "    free(p);", "}", "return;"));
}

TEST_F(SourceLines, AreNotTakenFromAFileThatIsNewerOrTooShort) {
  EXPECT_EQ(quoted("free(p);\n", 1, -1).source, "");
  EXPECT_EQ(quoted("free(p);\n", 2).source, "");
}

}  // namespace
}  // namespace whofreed::report
