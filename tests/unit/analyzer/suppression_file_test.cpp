#include "analyzer/suppressions/suppression.h"
#include "tests/unit/analyzer/trace_builder.h"

namespace whofreed::report {
namespace {

class SuppressionFile : public WithFolder {
 protected:
  static constexpr std::string_view kPlain =
      "{\n  my leak\n  Memcheck:Leak\n  fun:malloc\n  ...\n  obj:*.so\n}\n";

  static std::string with_line_ends(std::string_view end) {
    std::string text;
    for (const char letter : kPlain) text += letter == '\n' ? std::string(end) : std::string(1, letter);
    return text;
  }

  // Each entry as its name and its patterns, or else the error.
  std::string read(std::string_view bytes) try {
    std::string found;
    for (const Suppression& entry : read_suppressions(write("a.supp", bytes))) {
      found += entry.name;
      for (const Suppression::Location& location : entry.locations) found += '|' + location.glob;
    }
    return found;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
};

TEST_F(SuppressionFile, IsReadAsPeopleSaveIt) {
  const std::string plain(kPlain);
  std::string utf16 = "\xff\xfe";
  for (const char letter : with_line_ends("\r\n")) utf16 += {letter, '\0'};
  for (const std::string& bytes :
       {plain, plain.substr(0, plain.size() - 1), "\xef\xbb\xbf" + with_line_ends("\r\n"), utf16,
        with_line_ends("\r"), with_line_ends(" \t\n\n"), with_line_ends("\n# caf\xe9\n\xc2\xa0"),
        "{\nrace\nHelgrind:Race\nfun:*\n}\n{\ncall\nMemcheck:Param\nwrite(buf)\nfun:write\n}\n" + plain})
    EXPECT_EQ(read(bytes), "my leak|malloc||*.so") << bytes;
  EXPECT_EQ(read(""), "");
}

TEST_F(SuppressionFile, AMistakeIsNamedWithItsLine) {
  const std::map<std::string, std::string> messages{
      {"==7== Invalid free\n{", "a.supp:1: expected '{' on a line of its own"},
      {"{\nname\nMemcheck:Leak\nfun:a\n{", "a.supp:5: the entry of line 1 lacks its '}'"},
      {"{\nMemcheck:Leak\nfun:a\n}", "a.supp:3: expected a line such as Memcheck:Leak"},
      {"{\nname\nMemcheck:Leek\nfun:a\n}", "a.supp:3: 'Leek' is no type of Memcheck's"},
      {"{\nname\nwhofreed:double\nfun:a\n}", "a.supp:3: 'double' is no kind of finding"},
      {"{\nname\nMemcheck:Leak\nmatch-leak-kinds: lost\nfun:a\n}", "a.supp:4: 'lost' is no kind of leak"},
      {"{\nname\nMemcheck:Free\nfunc:a\n}", "a.supp:4: expected fun:, obj:, src:"},
      {"{\nname\nMemcheck:Free\nsrc:a.c:x\n}", "a.supp:4: expected src:FILE or src:FILE:LINE"},
      {"{\nname\nMemcheck:Free\n...\n}", "a.supp:5: the entry needs a line that begins with fun:"},
      {std::string("{\0\n\0", 4), "is not text in UTF-8"}};
  for (const auto& [bytes, message] : messages) EXPECT_THAT(read(bytes), testing::HasSubstr(message));
}

}  // namespace
}  // namespace whofreed::report
