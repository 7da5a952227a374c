// The command that a report prints leads to the line that wrote.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::ElementsAre;

class PrintedCommand : public Sandbox, public testing::WithParamInterface<const char*> {};

TEST_P(PrintedCommand, LeadsToTheWriter) {
  const std::string mistake = GetParam();
  output_of("whofreed run -o trace scribbles " + mistake +
            R"( 'an "odd" $argument' > first.out 2> first.txt || true
    grep -A1 'To find the writer' first.txt | tail -1 > command
    bash command > second.out 2> second.txt || test $? = 23
    cmp first.out second.out)");
  const std::string kind = mistake == "freed" ? "write-after-free" : "overflow";
  ASSERT_THAT(report().problems(), ElementsAre(kind));
  EXPECT_THROW((void)report().findings.at(0).event("call"), std::exception);
  const Report second = report("whofreed.*");
  ASSERT_THAT(second.problems(), ElementsAre(kind));
  const Frame writer = second.findings.at(0).event("call").stack.at(0);
  EXPECT_EQ(writer.function, "scribble");
  EXPECT_THAT(output_of("sed -n " + std::to_string(writer.line) + "p " + writer.file),
              testing::HasSubstr("*place ^= 1;"));
}

INSTANTIATE_TEST_SUITE_P(Mistakes, PrintedCommand, testing::Values("aligned", "odd", "freed"));

}  // namespace
}  // namespace whofreed::e2e
