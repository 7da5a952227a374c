#include <gmock/gmock.h>

#include "analyzer/prose.h"
#include "analyzer/render/json/writer.h"

namespace whofreed::report {
namespace {

TEST(JsonWriting, LaysATreeOutAsTheLibraryDoes) {
  const Json tree{{"text", "\x1b \" \xc3\xa4"},
                  {"none", nullptr},
                  {"empty", {Json::array(), Json::object()}},
                  {"lists", {{1, -2}, {{"deep", true}}}}};
  Output out;
  JsonWriter(out).put({}, tree);
  EXPECT_EQ(out.text(), tree.dump(2, ' ', true) + '\n');
}

TEST(JsonWriting, AFrozenValueTakesOneLine) {
  Output out;
  JsonWriter(out).put({}, Json::array({frozen({{"a", 1}, {"b", "\n"}}), 2}));
  EXPECT_EQ(out.text(), "[\n  {\"a\":1,\"b\":\"\\n\"},\n  2\n]\n");
}

TEST(Outputs, ALongTextIsPassedOnAsItComes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), &std::fclose);
  Output out(file.get(), "the text");
  const std::string line(1000, 'x');
  for (int turn = 0; turn < 1000; ++turn) out << line;
  EXPECT_LT(out.text().size(), 100'000U);
  out.flush();
  EXPECT_EQ(std::ftell(file.get()), 1'000'000);
}

TEST(Lists, CountWhatTheyLeaveOut) {
  EXPECT_EQ(join_some({"a", "b", "c"}), "a, b and c");
  EXPECT_EQ(join_some({"a", "b", "c"}, 2, 5), "a, b and 6 more");
}

}  // namespace
}  // namespace whofreed::report
